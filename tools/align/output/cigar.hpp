#pragma once

#include <cstdint>
#include <span>

#include "align/core/alignment.hpp"
#include "align/output/text.hpp"

namespace rankwise::align {

struct ColumnCounts {
  std::int64_t all = 0;
  std::int64_t identical = 0;

  std::int64_t edits() const { return all - identical; }
  double identity() const { return all == 0 ? 0 : static_cast<double>(identical) / static_cast<double>(all); }
};

inline ColumnCounts count_columns(std::span<const CigarRun> cigar) {
  ColumnCounts counts;
  for (const auto [operation, length] : cigar) {
    counts.all += length;
    counts.identical += length * static_cast<std::int64_t>(operation == '=');
  }
  return counts;
}

Text& operator<<(Text& text, std::span<const CigarRun> cigar);

}  // namespace rankwise::align
