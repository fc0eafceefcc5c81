#include "io/table/cell.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/utf8.hpp"

namespace rankwise {
namespace {

using Kind = Cell::Kind;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Removes the sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

Cell read_integer(std::string_view digits, bool negative, double value) {
  std::uint64_t magnitude = 0;
  const bool parsed =
      std::from_chars(digits.data(), digits.data() + digits.size(), magnitude).ec == std::errc();
  if (!parsed || magnitude > (1ULL << 63) - (negative ? 0 : 1)) return {Kind::wide_integer, 0, value, digits};
  const auto integer = static_cast<std::int64_t>(negative ? -magnitude : magnitude);
  return {Kind::integer, integer, static_cast<double>(integer), {}};
}

std::optional<double> read_magnitude(std::string_view text, char decimal_mark) {
  if (decimal_mark == either_mark) decimal_mark = text.find(',') == std::string_view::npos ? '.' : ',';
  const char* end = text.data() + text.size();
  double value = 0;
  const auto parsed = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (parsed.ec == std::errc::invalid_argument || text.starts_with('-') || text.ends_with(',')) return {};
  if (parsed.ptr == end) return value;
  if (*parsed.ptr != 'D' && *parsed.ptr != 'd') return {};
  std::string from_fortran(text);
  from_fortran[parsed.ptr - text.data()] = 'e';
  return read_magnitude(from_fortran, decimal_mark);
}

bool is_missing_word(std::string_view text) {
  constexpr std::array<std::string_view, 5> words{"", "NA", "N/A", "#N/A", "<NA>"};

  return std::ranges::any_of(words, [&](std::string_view word) { return equal_but_for_case(text, word); });
}

/// Whether a decimal has only zeros after its point, once its exponent has moved that. Its double cannot
/// tell.
bool is_whole_decimal(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eEdD"));
  const std::size_t last = mantissa.find_last_not_of("0.,");
  if (last == std::string_view::npos) return true;
  const std::size_t point = std::min(mantissa.find_first_of(".,"), mantissa.size());
  const std::int64_t decimals = static_cast<std::int64_t>(last - point) + (last < point ? 1 : 0);
  const std::string exponent(text.substr(std::min(mantissa.size() + 1, text.size())));
  return decimals <= std::strtoll(exponent.c_str(), nullptr, 10);
}

std::int64_t residue_of_digits(std::string_view digits, bool negative, std::uint64_t modulus) {
  std::uint64_t residue = 0;
  for (const char digit : digits) {
    residue = static_cast<std::uint64_t>((__uint128_t{residue} * 10 + (digit - '0')) % modulus);
  }
  return static_cast<std::int64_t>(negative && residue != 0 ? modulus - residue : residue);
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

Cell read_cell(std::string_view text, char decimal_mark) {
  text = trim(text);
  if (is_missing_word(text)) return {Kind::missing, 0, 0, {}};
  const bool negative = take_sign(text);
  const std::optional<double> magnitude = read_magnitude(text, decimal_mark);
  if (!magnitude) return {};
  if (std::isnan(*magnitude)) return {Kind::missing, 0, 0, {}};
  const double value = negative ? -*magnitude : *magnitude;
  if (std::ranges::all_of(text, is_digit)) return read_integer(text, negative, value);
  const bool beyond_float64 = std::isinf(value) && is_digit(text.back());
  return {beyond_float64 ? Kind::wide_real : Kind::real, 0, value, text};
}

std::optional<std::complex<double>> read_complex(std::string_view text, char decimal_mark) {
  text = trim(text);
  if (text.starts_with('(') && text.ends_with(')')) text = trim(text.substr(1, text.size() - 2));
  if (!text.ends_with('j') && !text.ends_with('i')) return {};
  text.remove_suffix(1);
  const auto starts_part = [&](std::size_t at) {
    const char before = text[at - 1];
    return (text[at] == '+' || text[at] == '-') && (is_digit(before) || before == '.' || before == ' ');
  };
  std::size_t sign = 1;
  while (sign < text.size() && !starts_part(sign)) ++sign;
  const bool has_both = sign < text.size();
  const Cell real = read_cell(has_both ? text.substr(0, sign) : "0", decimal_mark);
  const Cell imaginary = read_cell(has_both ? text.substr(sign + 1) : text, decimal_mark);
  if (!real.is_number() || !imaginary.is_number()) return {};
  return std::complex(real.real, has_both && text[sign] == '-' ? -imaginary.real : imaginary.real);
}

bool is_fraction(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t slash = text.find('/');
  if (slash == 0 || slash == std::string_view::npos) return false;
  const std::string_view denominator = text.substr(slash + 1);
  return std::ranges::all_of(text.substr(0, slash), is_digit) && std::ranges::all_of(denominator, is_digit) &&
         denominator.find_first_not_of('0') != std::string_view::npos;
}

std::optional<std::int64_t> whole_value(const Cell& cell, const Selection& selection) {
  constexpr double first_inexact = 0x1p53;
  const bool reduce = selection.type == NumberType::residue;
  if (cell.kind == Kind::wide_integer && reduce) {
    return residue_of_digits(cell.digits, cell.real < 0, selection.modulus);
  }
  const bool whole_real = cell.kind == Kind::real && std::abs(cell.real) < first_inexact &&
                          cell.real == std::trunc(cell.real) && is_whole_decimal(cell.digits);
  if (cell.kind != Kind::integer && !whole_real) return {};
  const std::int64_t value = whole_real ? static_cast<std::int64_t>(cell.real) : cell.integer;
  return reduce ? residue_of(value, selection.modulus) : value;
}

std::string describe_unusable(std::string_view text, const std::string& label, char decimal_mark,
                              NumberType wanted) {
  const Cell cell = read_cell(text, decimal_mark);
  const std::string what =
      fmt::format("{} in {}", text.empty() ? "the cell" : quote_for_message(text), label);
  if (cell.kind == Kind::missing) {
    return fmt::format("{} is {}; fill it in, or drop such rows with --missing skip", what,
                       text.empty() ? "empty" : "a missing value");
  }
  if (cell.is_number() && std::isinf(cell.real) && is_digit(text.back())) {
    return what + " is too large for float64; rescale the column";
  }
  if (cell.kind == Kind::wide_integer) {
    return what + " overflows a signed 64-bit integer; " +
           (wanted == NumberType::as_written ? "use --float to round it" : "give smaller values");
  }
  if (cell.is_number()) return what + " is not an exact integer, which this operation needs";
  if (read_cell(text, either_mark).is_number()) {
    return fmt::format(
        "{} is not a number with a decimal {}; set the mark with --decimal, and use no "
        "thousands separators",
        what, decimal_mark == ',' ? "comma" : "point");
  }
  return what + " is not a number; correct it, or choose other columns with --columns";
}

std::string quote_for_message(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(first_letters(text, longest));
  std::ranges::replace(shown, '\0', '?');  // which would end the message
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

}  // namespace rankwise
