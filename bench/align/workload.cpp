#include "workload.hpp"

#include <fmt/os.h>

#include <random>

namespace rankwise::align::bench {
namespace {

class Generator {
 public:
  Generator(std::string_view alphabet, unsigned seed) : alphabet_(alphabet), random_(seed) {}

  std::string sequence(int length) {
    std::string letters(length, ' ');
    for (char& letter : letters) letter = any_letter();
    return letters;
  }

  std::string mutated(const std::string& original, double divergence) {
    std::string letters;
    for (const char letter : original) {
      const double draw = std::uniform_real_distribution()(random_) / divergence;
      if (draw >= 1) {
        letters += letter;
      } else if (draw >= 0.4) {
        letters += any_letter_but(letter);
      } else if (draw >= 0.2) {
        letters += {letter, any_letter()};
      }
    }
    return letters;
  }

 private:
  char any_letter() { return alphabet_[random_() % alphabet_.size()]; }

  char any_letter_but(char excluded) {
    char letter = excluded;
    while (letter == excluded) letter = any_letter();
    return letter;
  }

  std::string_view alphabet_;
  std::mt19937_64 random_;
};

void write_fasta(const std::string& path, char initial, const std::vector<std::string>& sequences) {
  fmt::ostream file = fmt::output_file(path);
  for (std::size_t i = 0; i < sequences.size(); ++i) file.print(">{}{}\n{}\n", initial, i + 1, sequences[i]);
}

}  // namespace

Workload::Workload(const Case& description) : Case(description) {
  Generator generator(scoring.matrix ? "ACDEFGHIKLMNPQRSTVWY" : "ACGT", seed);
  for (int i = 0; i < count; ++i) {
    if (i == 0 || !one_query) queries.push_back(generator.sequence(length));
    targets.push_back(divergence ? generator.mutated(queries.back(), *divergence)
                                 : generator.sequence(length));
  }
}

std::vector<Pair> Workload::pairs() const {
  std::vector<Pair> all(count);
  for (int i = 0; i < count; ++i) all[i] = {queries[one_query ? 0 : i], targets[i]};
  return all;
}

void Workload::write(const std::string& prefix) const {
  write_fasta(prefix + "-query.fa", 'q', queries);
  write_fasta(prefix + "-target.fa", 't', targets);
}

}  // namespace rankwise::align::bench
