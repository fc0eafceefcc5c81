// What the text of one cell means.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/table/batch.hpp"
#include "io/table/schema.hpp"

namespace rankwise {

/// A decimal mark that stands for both the point and the comma.
constexpr char either_mark = '\0';

struct Cell {
  enum class Kind {
    integer,
    wide_integer,  ///< written as an integer, but beyond 64 bits
    real,
    wide_real,  ///< finite, but beyond float64
    missing,
    text,
  };

  Kind kind = Kind::text;
  std::int64_t integer = 0;
  double real = 0;          ///< of any number
  std::string_view digits;  ///< of a wide integer or a decimal, without the sign

  bool is_number() const { return kind != Kind::missing && kind != Kind::text; }
};

/// Without the blanks around it.
std::string_view trim(std::string_view text);

/// Numbers may be written +5, .5, 1e3, 1.0D+03 or inf, with blanks around them.
Cell read_cell(std::string_view text, char decimal_mark);

/// A value with an imaginary part, as Python, R and MATLAB write it: 1.5-2j, (1.5-2j), 3i or 1 + 2i.
std::optional<std::complex<double>> read_complex(std::string_view text, char decimal_mark);

/// Whether `text` is like -3/7, with a denominator other than 0.
bool is_fraction(std::string_view text);

/// For the `text` of a fraction or a wide integer.
inline Literal literal_of(std::size_t row, std::string_view text, const Cell& cell) {
  if (!cell.is_number()) return {row, std::string(text)};
  return {row, std::string(cell.real < 0 ? "-" : "").append(cell.digits)};
}

/// The value of a cell as `NumberType::integer` or `NumberType::residue` asks for it, if it has one.
std::optional<std::int64_t> whole_value(const Cell& cell, const Selection& selection);

inline std::int64_t residue_of(std::int64_t value, std::uint64_t modulus) {
  const auto bits = static_cast<std::uint64_t>(value);
  if (value >= 0) return static_cast<std::int64_t>(bits < modulus ? bits : bits % modulus);
  return static_cast<std::int64_t>(modulus - 1 - ~bits % modulus);
}

/// Why the cell `text`, in the column with this `label`, cannot be used, and what to do.
std::string describe_unusable(std::string_view text, const std::string& label, char decimal_mark,
                              NumberType wanted);

/// `text` in quotes, cut short if it is long.
std::string quote_for_message(std::string_view text);

}  // namespace rankwise
