// What a sweep records for the traceback, and how to read a cell's score from it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "align/core/model.hpp"

namespace rankwise::align {

/// A sweep moves over this many columns in one step, so that their chains of operations overlap.
constexpr int step_columns = 2;

/// On bit vectors a lane holds this many rows.
constexpr int word_rows = 32;

/// A trace is a run of slots, one for each row of vectors in each step. A slot has `planes` vectors for each
/// column of the step.
///
/// Sweeps on differences record the low bits of score - origin + (row + column) * gap_extend. That is enough,
/// because the traceback asks only about scores near a cell's own.
struct Trace {
  const std::byte* slots = nullptr;
  Recurrence recurrence = Recurrence::differences;
  int lane_bytes = 1;
  int vector_bytes = 0;
  int planes = 1;
  Score origin = 0;  ///< the score that a recorded 0 stands for
  Score gap_extend = 0;

  /// Whether `cell`, which is in that slot and lane, reaches `score`. Its row and column count from 1.
  bool reaches(std::int64_t slot, std::int64_t lane, Cell cell, Score score) const {
    const std::int64_t vector = (slot * step_columns + ((cell.column - 1) & (step_columns - 1))) * planes;
    const std::byte* address = slots + vector * vector_bytes + lane * lane_bytes;
    Score recorded = read(address);
    if (recurrence == Recurrence::absolute) return recorded >= score - origin;
    if (planes > 1) recorded -= rise_below(address, cell.row);
    const Score excess = recorded - (score - origin + (cell.row + cell.column) * gap_extend);
    return (excess >> (8 * lane_bytes - 1) & 1) == 0;
  }

 private:
  template <class T>
  static T read_as(const std::byte* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
  }

  Score read(const std::byte* address) const {
    if (lane_bytes == 1) return read_as<std::int8_t>(address);
    return lane_bytes == 2 ? read_as<std::int16_t>(address) : read_as<std::int32_t>(address);
  }

  /// A word records the score of its last row. This adds up the differences between `row` and that one.
  Score rise_below(const std::byte* address, std::int64_t row) const {
    const bool unit = recurrence == Recurrence::unit_bits;
    const std::uint32_t low = read_as<std::uint32_t>(address + vector_bytes) ^ (unit ? 0U : ~0U);
    const std::uint32_t high =
        read_as<std::uint32_t>(address + vector_bytes + vector_bytes) ^ (unit ? ~0U : 0U);
    const std::uint32_t below = ~1U << ((row - 1) & (word_rows - 1));
    return std::popcount(low & below) + 2 * std::popcount(high & below);
  }
};

}  // namespace rankwise::align
