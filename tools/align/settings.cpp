#include "align/settings.hpp"

#include <limits>

#include "align/scoring/matrices.hpp"

namespace rankwise::align {

std::vector<Option> Settings::options() {
  constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
  Option matrix = input_option("--matrix", scoring.matrix, matrix_names() + ", or an NCBI file");
  matrix.value_name = "NAME|FILE";
  return {
      input_option("QUERY", query_path, "FASTA or FASTQ, plain or gzip; - is standard input"),
      input_option("TARGET", target_path, "Likewise"),
      choice_option<Mode>("--mode", mode,
                          {{"global", Mode::global},
                           {"local", Mode::local},
                           {"overlap", Mode::overlap},
                           {"infix", Mode::infix}},
                          "Default global; overlap frees all end gaps, and infix the target's ends"),
      choice_option<bool>("--pairs", zip, {{"all", false}, {"zip", true}},
                          "Each query with each target (the default), or pair them in order"),
      flag_option("--score-only", score_only, "Print scores without alignments, which is faster"),
      integer_option("--match", "SCORE", scoring.match, -max_score_size, max_score_size,
                     "Default 1 in global mode, else 2"),
      integer_option("--mismatch", "SCORE", scoring.mismatch, -max_score_size, max_score_size,
                     "Default 0 in global mode, else -4"),
      integer_option("--gap-open", "COST", scoring.gap_open, 0, max_score_size,
                     "Default 0 in global mode, else 4; 11 for proteins or a matrix"),
      integer_option(
          "--gap-extend", "COST", scoring.gap_extend, 0, max_score_size,
          "A gap of k costs open + k * extend. Default 1 in global mode, else 2; 1 for proteins or a matrix"),
      matrix,
      flag_option("--both-strands", both_strands,
                  "Also try each query's reverse complement, and keep the better"),
      integer_option("--best", "N", selection.best, std::int64_t{1}, highest,
                     "Keep each query's N best targets, best first"),
      integer_option("--min-score", "SCORE", selection.min_score, -highest, highest,
                     "Drop pairs that score less"),
      choice_option<const Format*>("--format", format,
                                   {{"tsv", &tsv_format},
                                    {"pair", &pair_format},
                                    {"sam", &sam_format},
                                    {"paf", &paf_format},
                                    {"fasta", &fasta_format}},
                                   "Default: by the output's extension, else tsv"),
      choice_option<Algorithm>("--algorithm", algorithm,
                               {{"auto", Algorithm::automatic}, {"scan", Algorithm::scan}},
                               "scan is the slow row-by-row prefix-max method, with the same result"),
  };
}

const Format& Settings::format_for(const std::string& output_path) const {
  const Format& chosen = format != nullptr ? *format : format_of_path(output_path);
  if (!score_only) return chosen;
  if (&chosen != &tsv_format)
    throw bad_input("--score-only finds no alignment for this format to show; write TSV, or leave it out");
  return scores_format;
}

}  // namespace rankwise::align
