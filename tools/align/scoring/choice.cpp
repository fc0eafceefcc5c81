#include "align/scoring/choice.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "align/scoring/matrices.hpp"
#include "align/scoring/nucleotides.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::align {
namespace {

SubstitutionMatrix find_matrix(const std::string& name) {
  if (const auto built_in = named_matrix(name)) return *built_in;
  std::error_code ignored;
  if (name == "-" || std::filesystem::exists(name, ignored)) return read_matrix(name);
  throw bad_input(fmt::format("--matrix cannot be '{}'; give a file or one of {}", name, matrix_names()));
}

SubstitutionMatrix load_matrix(const Communicator& comm, const std::string& name) {
  SubstitutionMatrix matrix =
      agree(comm, [&] { return comm.is_root() ? find_matrix(name) : SubstitutionMatrix(); });
  broadcast(comm, matrix.letters);
  broadcast(comm, matrix.scores);
  return matrix;
}

Scoring defaults(Mode mode, bool matrix_or_protein) {
  if (matrix_or_protein) return {.gap_open = 11, .gap_extend = 1};
  if (mode == Mode::global) return {.match = 1, .mismatch = 0, .gap_open = 0, .gap_extend = 1};
  return {.match = 2, .mismatch = -4, .gap_open = 4, .gap_extend = 2};
}

}  // namespace

Scoring choose_scoring(const Communicator& comm, const ScoringOptions& options, Mode mode, bool protein) {
  const bool by_matrix = !options.matrix.empty();
  const bool by_identity = options.match || options.mismatch;
  if (by_matrix && by_identity)
    throw bad_input("--matrix replaces --match and --mismatch; give one or the other");
  if (protein && options.match.has_value() != options.mismatch.has_value()) {
    throw bad_input("the input is protein; give both --match and --mismatch to replace BLOSUM62, or neither");
  }
  Scoring scoring = defaults(mode, by_matrix || protein);
  scoring.match = options.match.value_or(scoring.match);
  scoring.mismatch = options.mismatch.value_or(scoring.mismatch);
  scoring.gap_open = options.gap_open.value_or(scoring.gap_open);
  scoring.gap_extend = options.gap_extend.value_or(scoring.gap_extend);
  if (by_matrix || (protein && !by_identity))
    scoring.matrix = load_matrix(comm, by_matrix ? options.matrix : "BLOSUM62");
  return scoring;
}

Alphabet alphabet_for(const Scoring& scoring, bool both_strands) {
  Alphabet scored;
  if (scoring.matrix) {
    scored.letters = scoring.matrix->letters;
    scored.objection = fmt::format("is not in the matrix, which has {}; replace it, or give another --matrix",
                                   scored.letters);
  }
  if (!both_strands) return scored;
  const auto is_scored = [&](char letter) { return scored.letters.find(letter) != std::string::npos; };
  Alphabet paired = {"", scoring.matrix
                             ? "or its complement is not in the matrix; replace it, or give another --matrix"
                             : "has no complement; leave out --both-strands"};
  for (std::size_t i = 0; i < nucleotide_codes.size(); ++i) {
    const char letter = nucleotide_codes[i];
    if (is_scored(letter) && (is_scored(complement_codes[i]) || (letter == 'A' && is_scored('U'))))
      paired.letters += letter;
  }
  return paired;
}

}  // namespace rankwise::align
