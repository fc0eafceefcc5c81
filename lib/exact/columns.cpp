#include "exact/columns.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/table/cell.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

/// Returns why it cannot, if it cannot.
std::optional<std::string> append_number(NumberColumn& column, const std::string& text,
                                         std::optional<std::uint64_t> modulus) {
  const Cell cell = read_cell(text, '.');
  const bool is_literal = cell.kind == Cell::Kind::wide_integer || is_fraction(text);
  if (!is_literal && (!cell.is_number() || !std::isfinite(cell.real))) {
    return quote_for_message(text) + " is not a finite number; give an integer, a fraction or a decimal";
  }
  if (is_literal) column.literals.push_back(literal_of(column.size(), text, cell));
  if (modulus) {
    const auto residue = is_literal ? 0 : whole_value(cell, {{}, {}, {}, NumberType::residue, *modulus});
    if (!residue) return quote_for_message(text) + " is not an exact integer, which --mod needs";
    column.integers.push_back(*residue);
    return is_literal ? reduce_literal(column, std::exchange(column.literals, {}).back(), *modulus)
                      : std::nullopt;
  }
  const bool is_real = cell.kind == Cell::Kind::real || !column.reals.empty();
  is_real ? column.reals.push_back(cell.real) : column.integers.push_back(cell.integer);
  return {};
}

}  // namespace

NumberColumn parse_numbers(const std::string& option, std::span<const std::string> texts,
                           std::optional<std::uint64_t> modulus) {
  NumberColumn column;
  for (const std::string& text : texts) {
    if (const auto objection = append_number(column, std::string(trim(text)), modulus))
      throw bad_input(option + ": " + *objection);
  }
  return column;
}

std::optional<std::string> reduce_literal(NumberColumn& column, const Literal& literal,
                                          std::uint64_t modulus) {
  const std::optional<std::uint64_t> residue = Rational::parse(literal.text).residue(modulus);
  if (!residue) {
    return fmt::format("the denominator of {} has no inverse modulo {}; choose another --mod",
                       quote_for_message(literal.text), modulus);
  }
  column.integers[literal.row] = static_cast<std::int64_t>(*residue);
  return {};
}

bool is_fractional(const Literal& literal) {
  return is_fraction(literal.text) && !Rational::parse(literal.text).is_whole();
}

Buffer<double> to_reals(NumberColumn column) {
  column.make_real();
  for (const auto& [row, text] : column.literals) {
    column.reals[row] = Rational::parse(text).to_double();
    if (std::isfinite(column.reals[row])) continue;
    throw bad_input(quote_for_message(text) +
                    " is too large for float64; rescale it, or give only exact numbers");
  }
  return std::move(column.reals);
}

std::vector<Rational> to_rationals(const NumberColumn& column) {
  std::vector<Rational> values;
  values.reserve(column.size());
  for (const std::int64_t value : column.integers) values.emplace_back(value);
  for (const double value : column.reals) values.push_back(Rational::of_double(value));
  for (const auto& [row, text] : column.literals) values[row] = Rational::parse(text);
  return values;
}

std::vector<Integer> to_integers(const NumberColumn& column) {
  std::vector<Integer> values(column.integers.begin(), column.integers.end());
  for (const auto& [row, text] : column.literals) values[row] = Rational::parse(text).numerator();
  return values;
}

Batch to_batch(NumberColumn column) {
  Batch batch;
  batch.rows = column.size();
  batch.numbers.push_back(std::move(column));
  return batch;
}

Batch to_batch(std::span<const Rational> values, TableFormat format) {
  NumberColumn small;
  for (const Rational& value : values) {
    if (!value.is_whole() || fmpz_fits_si(value.numerator().get()) == 0) break;
    small.integers.push_back(fmpz_get_si(value.numerator().get()));
  }
  if (small.size() == values.size()) return to_batch(std::move(small));
  if (format == TableFormat::npy) {
    throw bad_input(
        "a result is no 64-bit integer, so .npy cannot hold it exactly; write text, or use --float");
  }
  Batch batch;
  batch.rows = values.size();
  TextColumn& texts = batch.texts.emplace_back();
  for (const Rational& value : values) texts.push_back(value.text());
  return batch;
}

Batch to_batch(std::vector<Integer> values, TableFormat format) {
  return to_batch(std::vector<Rational>(std::move_iterator(values.begin()), std::move_iterator(values.end())),
                  format);
}

TablePlan plan_column(TableFormat format, std::optional<std::int64_t> rows, bool is_real,
                      std::optional<std::uint64_t> modulus) {
  return {.format = format,
          .header = {},
          .unsigned_integers = modulus > 1ULL << 63,
          .columns = 1,
          .is_vector = true,
          .rows = rows,
          .is_real = is_real};
}

}  // namespace rankwise
