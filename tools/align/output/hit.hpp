#pragma once

#include "align/core/alignment.hpp"
#include "align/input/records.hpp"
#include "align/scoring/nucleotides.hpp"

namespace rankwise::align {

/// A pair of records on its way to the output.
struct Hit {
  const Record* query = nullptr;
  const Record* target = nullptr;  ///< null stands for a query that SAM lists as unmapped
  Score score = 0;
  bool reverse = false;    ///< the query's reverse complement is aligned
  bool secondary = false;  ///< in SAM, not the query's best

  char strand() const { return reverse ? '-' : '+'; }
  std::string_view query_letters() const { return reverse ? reverse_letters() : query->letters; }
  std::string_view reverse_letters() const {
    const bool as_rna = !query->rna_complement.empty() && looks_like_rna(target->letters);
    return as_rna ? query->rna_complement : query->reverse_complement;
  }

  /// An alignment's query range on the forward strand.
  Range forward(Range aligned) const {
    const std::int64_t length = std::ssize(query->letters);
    return reverse ? Range{length - aligned.end, length - aligned.begin} : aligned;
  }
};

}  // namespace rankwise::align
