#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "align/core/scoring.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::align {

/// The query's letters are the rows of the score matrix, and the target's its columns.
struct Pair {
  std::string_view query;
  std::string_view target;

  std::int64_t rows() const { return std::ssize(query); }
  std::int64_t columns() const { return std::ssize(target); }
  Pair part(Range query_range, Range target_range) const {
    return {query.substr(query_range.begin, query_range.size()),
            target.substr(target_range.begin, target_range.size())};
  }
};

struct CigarRun {
  char operation = '=';  ///< '=', 'X', 'I' (a letter of the query alone) or 'D'
  std::int32_t length = 0;

  bool operator==(const CigarRun&) const = default;
};

enum class Detail { score_only, traceback };

/// Under `Detail::score_only` only the score has a meaning.
struct Alignment {
  Score score = 0;
  Range query;  ///< the letters that the CIGAR covers; free end gaps lie outside
  Range target;
  std::vector<CigarRun> cigar;

  auto fields() { return std::tie(score, query, target, cigar); }
  bool operator==(const Alignment&) const = default;
};

}  // namespace rankwise::align
