#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace rankwise {
namespace {

Option file_option(std::string name, std::string& path, std::string help, Option::Role role) {
  Option option = text_option(std::move(name), "FILE", path, std::move(help));
  option.required = !option.name.starts_with('-') && path.empty();
  option.role = role;
  option.path = &path;
  return option;
}

}  // namespace

__int128_t parse_whole_number(std::string_view text, __int128_t low, __int128_t high) {
  const auto refusal = [&] { return bad_input(fmt::format("give a whole number from {} to {}", low, high)); };
  constexpr __int128_t beyond = __int128_t{1} << 100;
  const auto read_digits = [&](std::string_view digits) {
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) throw refusal();
    __int128_t value = 0;
    for (const char digit : digits) value = std::min(10 * value + (digit - '0'), beyond);
    return value;
  };
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  const std::size_t point = std::min(text.find('.'), mark);
  const std::string_view decimals = text.substr(0, mark).substr(std::min(point + 1, mark));
  __int128_t value = read_digits(std::string(text.substr(0, point)).append(decimals));
  std::string_view exponent = mark < text.size() ? text.substr(mark + 1) : "0";
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  auto zeros = std::min<__int128_t>(read_digits(exponent) - std::ssize(decimals), 40);
  if (zeros < 0) throw refusal();
  for (; zeros > 0; --zeros) value = std::min(10 * value, beyond);
  if (negative) value = -value;
  if (value < low || value > high) throw refusal();
  return value;
}

double parse_real_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() || !std::isfinite(value))
    throw bad_input("give a finite number");
  return value;
}

Option flag_option(std::string name, bool& target, std::string help) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text_option(std::string name, std::string value_name, std::string& target, std::string help) {
  auto store = [&target](const std::string& text) {
    if (text.empty()) throw bad_input("give a value that is not empty");
    target = text;
  };
  return {std::move(name), std::move(value_name), std::move(help), store};
}

Option list_option(std::string name, std::string value_name, std::vector<std::string>& target,
                   std::string help) {
  auto store = [&target](const std::string& text) {
    target.clear();
    for (std::size_t start = 0; start <= text.size(); start += target.back().size() + 1) {
      target.push_back(text.substr(start, text.find(',', start) - start));
      if (target.back().empty()) throw bad_input("give values separated by single commas");
    }
  };
  return {std::move(name), std::move(value_name), std::move(help), store};
}

Option input_option(std::string name, std::string& path, std::string help) {
  return file_option(std::move(name), path, std::move(help), Option::Role::input_file);
}

Option output_option(std::string name, std::string& path, std::string help) {
  return file_option(std::move(name), path, std::move(help), Option::Role::output_file);
}

}  // namespace rankwise
