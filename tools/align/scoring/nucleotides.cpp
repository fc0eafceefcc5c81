#include "align/scoring/nucleotides.hpp"

#include <algorithm>
#include <array>

namespace rankwise::align {
namespace {

using Complements = std::array<char, 256>;

constexpr Complements complements(char partner_of_a) {
  Complements table{};
  for (std::size_t i = 0; i < nucleotide_codes.size(); ++i) table[nucleotide_codes[i]] = complement_codes[i];
  table['A'] = partner_of_a;
  return table;
}

constexpr Complements dna_complements = complements('T');
constexpr Complements rna_complements = complements('U');

}  // namespace

void add_reverse_complements(Share& share) {
  const auto has_neither = [](std::string_view letters) {
    return letters.find_first_of("TU") == std::string_view::npos;
  };
  std::size_t total = 0;
  for (const Record& record : share.records)
    total += record.letters.size() * (has_neither(record.letters) ? 2 : 1);
  char* next = share.keep(std::string(total, '\0')).data();
  for (Record& record : share.records) {
    const std::string_view letters = record.letters;
    const auto complement = [&](const Complements& table) {
      const char* start = next;
      next = std::transform(letters.rbegin(), letters.rend(), next,
                            [&](std::uint8_t letter) { return table[letter]; });
      return std::string_view(start, next);
    };
    record.reverse_complement = complement(looks_like_rna(letters) ? rna_complements : dna_complements);
    if (has_neither(letters)) record.rna_complement = complement(rna_complements);
  }
}

}  // namespace rankwise::align
