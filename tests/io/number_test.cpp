// Numbers to text and back, against the standard library.
#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <random>
#include <string>

#include "io/number_format.hpp"
#include "io/table/cell.hpp"
#include "io/table/plain_number.hpp"
#include "support/properties.hpp"

namespace rankwise::test {
namespace {

template <class T>
std::string text_of(T value) {
  std::string text(number_room, ' ');
  text.resize(write_number(text.data(), value) - text.data());
  return text;
}

void check_integer(std::int64_t value) {
  const std::string text = std::to_string(value);
  ASSERT_EQ(text_of(value), text);
  ASSERT_EQ(text_of(static_cast<std::uint64_t>(value)), std::to_string(static_cast<std::uint64_t>(value)));
  ASSERT_EQ(read_cell(text, '.').integer, value);
  const std::string sealed = text + std::string(text_padding, '\n');
  std::int64_t parsed = 0;
  if (value == INT64_MIN) return;  // left to read_cell
  ASSERT_EQ(parse_plain_integer(sealed.data(), parsed), sealed.data() + text.size());
  ASSERT_EQ(parsed, value);
}

/// fmt lays out the shortest digits by the same rule.
void check_real(double value) {
  if (std::isnan(value)) return;
  ASSERT_EQ(text_of(value), fmt::format("{}", value));
  ASSERT_EQ(read_cell(text_of(value), '.').real, value);
}

TEST(Numbers, IntegersOfEveryLength) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100'000; ++i) check_integer(static_cast<std::int64_t>(random()) >> random() % 64);
  for (std::int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
    for (const std::int64_t value : {power - 1, power, -power, 10 * power}) check_integer(value);
  }
  check_integer(INT64_MAX);
  check_integer(INT64_MIN);
}

TEST(Numbers, RealsOfEveryLayout) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 100'000; ++i) {
    check_real(std::bit_cast<double>(random()));
    check_real(std::bit_cast<double>(random() >> random() % 64));
    check_real(static_cast<double>(random() >> random() % 64) / std::pow(10, random() % 24));
  }
  for (const double value : {0.0, -0.0, 1e-4, 1e-5, 1e15, 1e16, 1e23, 5e-324, HUGE_VAL, -HUGE_VAL})
    check_real(value);
  EXPECT_EQ(text_of(-std::nan("")), "nan");
}

TEST(Numbers, TheFastPathLeavesWideIntegersAlone) {
  for (std::string text : {"9223372036854775808", "18446744073709551617", "-9223372036854775809", "-", "x"}) {
    text.append(text_padding, '\n');
    std::int64_t value = 0;
    EXPECT_EQ(parse_plain_integer(text.data(), value), nullptr) << text;
  }
}

TEST(Cells, AreClassified) {
  using Kind = Cell::Kind;
  for (const char* text : {"", " ", "NA", "NaN", "-nan", "#N/A"})
    EXPECT_EQ(read_cell(text, '.').kind, Kind::missing);
  for (const char* text :
       {"-", "+", ".", "1e", "1d", "--1", "+-1", "0x10", "1 2", "1,5", "1.2.3", "1f", "nancy"}) {
    EXPECT_EQ(read_cell(text, '.').kind, Kind::text) << text;
  }
  for (const char* text : {"+1500", "1.5e3", "1.5D+03", "1500.", " 1500 ", ".15d4"}) {
    EXPECT_EQ(read_cell(text, '.').real, 1500) << text;
  }
  EXPECT_EQ(read_cell("\u22121,5", ',').real, -1.5);
  EXPECT_EQ(read_cell("9223372036854775808", '.').kind, Kind::wide_integer);
  EXPECT_EQ(read_cell("1e999", '.').kind, Kind::wide_real);
  EXPECT_EQ(read_cell("1e-999", '.').kind, Kind::real);
}

RC_GTEST_PROP(Cells, ResiduesAreNeverNegative, (std::int64_t value, std::uint64_t modulus)) {
  RC_PRE(modulus > 0U);
  const __int128_t wide = modulus;
  RC_ASSERT(static_cast<std::uint64_t>(residue_of(value, modulus)) ==
            static_cast<std::uint64_t>((value % wide + wide) % wide));
}

}  // namespace
}  // namespace rankwise::test
