#pragma once

#include <string>
#include <string_view>

#include "align/output/hit.hpp"
#include "align/output/text.hpp"

namespace rankwise::align {

struct Format {
  std::string_view header;
  void (*write)(Text&, const Hit&, const Alignment&) = nullptr;
  Detail detail = Detail::traceback;
  /// The header lists the targets, and each query has one primary line, if only to say that it is unmapped.
  bool is_sam = false;
};

extern const Format scores_format;  ///< the first three columns of `tsv_format`
extern const Format tsv_format;
extern const Format paf_format;
extern const Format sam_format;
extern const Format pair_format;
extern const Format fasta_format;

/// The format that a file's extension asks for: TSV unless it is known. Throws for one that cannot be
/// written.
const Format& format_of_path(const std::string& path);

}  // namespace rankwise::align
