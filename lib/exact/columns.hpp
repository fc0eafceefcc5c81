// A column of numbers as they were written, turned into the type that a tool has settled on, and back.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exact/rational.hpp"
#include "io/table/writer.hpp"

namespace rankwise {

/// The values of a command-line option, as a table's column would hold them. Throws `bad_input`.
NumberColumn parse_numbers(const std::string& option, std::span<const std::string> texts,
                           std::optional<std::uint64_t> modulus);

/// Why a literal cannot be reduced, or else nothing, having stored its residue in the column.
std::optional<std::string> reduce_literal(NumberColumn& column, const Literal& literal,
                                          std::uint64_t modulus);

bool is_fractional(const Literal& literal);

/// Throws `bad_input` for a literal beyond float64.
Buffer<double> to_reals(NumberColumn column);

/// A decimal, which must be finite, counts as its nearest double.
std::vector<Rational> to_rationals(const NumberColumn& column);

/// For a column without decimals or fractions.
std::vector<Integer> to_integers(const NumberColumn& column);

/// For a column that was read under a modulus.
inline std::span<ulong> residues_in(NumberColumn& column) {
  return {reinterpret_cast<ulong*>(column.integers.data()), column.integers.size()};
}

Batch to_batch(NumberColumn column);

/// These throw `bad_input` if the format is .npy and a value is no 64-bit integer.
Batch to_batch(std::span<const Rational> values, TableFormat format);
Batch to_batch(std::vector<Integer> values, TableFormat format);

/// For one column of results, which are residues if there is a modulus.
TablePlan plan_column(TableFormat format, std::optional<std::int64_t> rows, bool is_real,
                      std::optional<std::uint64_t> modulus);

}  // namespace rankwise
