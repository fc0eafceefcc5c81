#include "align/output/formats.hpp"

#include <fmt/core.h>

#include <set>

#include "io/output.hpp"

namespace rankwise::align {

const Format& format_of_path(const std::string& path) {
  const std::string extension = format_extension(path);
  const auto is_one_of = [&](const std::set<std::string>& names) { return names.contains(extension); };
  if (extension == "sam") return sam_format;
  if (extension == "paf") return paf_format;
  if (is_one_of({"pair", "needle", "water"})) return pair_format;
  if (is_one_of({"fasta", "fa", "fas", "fna", "faa", "afa"})) return fasta_format;
  if (is_one_of({"bam", "cram", "csv", "npy"})) {
    throw bad_input(
        fmt::format("{}: .{} cannot be written; use .tsv, .sam, .paf, .fasta or .pair", path, extension));
  }
  return tsv_format;
}

}  // namespace rankwise::align
