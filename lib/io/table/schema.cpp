#include "io/table/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/table/cell.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

std::string short_name(const Schema& schema, std::size_t column) {
  const std::string& name = schema.columns[column].name;
  return name.empty() ? std::to_string(column + 1) : quote_for_message(name);
}

std::string list_of(const Schema& schema, std::span<const std::size_t> columns) {
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> names;
  for (const std::size_t column : columns.first(std::min(columns.size(), most_listed))) {
    names.push_back(short_name(schema, column));
  }
  if (columns.size() > most_listed) names.push_back(fmt::format("and {} more", columns.size() - most_listed));
  return fmt::format("{}", fmt::join(names, ", "));
}

template <class Predicate>
std::vector<std::size_t> columns_where(const Schema& schema, Predicate holds) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    if (holds(column)) found.push_back(column);
  }
  return found;
}

}  // namespace

std::string Schema::place(std::int64_t line) const {
  return fmt::format("{}:{}{}", name, is_array ? " row " : "", line);
}

std::string Schema::label(std::size_t column) const { return "column " + short_name(*this, column); }

std::size_t Schema::find(const std::string& name_or_number) const {
  const auto named = columns_where(*this, [&](std::size_t c) { return columns[c].name == name_or_number; });
  if (named.size() == 1) return named.front();
  const std::string shown = quote_for_message(name_or_number);
  if (named.size() > 1) {
    throw bad_input(fmt::format("{}: {} columns are named {}; give a number", name, named.size(), shown));
  }
  std::size_t number = 0;
  const char* end = name_or_number.data() + name_or_number.size();
  const bool is_number = std::from_chars(name_or_number.data(), end, number).ptr == end;
  if (is_number && number >= 1 && number <= columns.size()) return number - 1;
  throw bad_input(fmt::format("{}: there is no column {}; choose from {}", name, shown,
                              list_of(*this, columns_where(*this, [](std::size_t) { return true; }))));
}

std::vector<std::size_t> Schema::choose(std::span<const std::string> named,
                                        std::span<const std::size_t> reserved, Job& job) const {
  std::vector<std::size_t> chosen;
  for (const std::string& column : named) chosen.push_back(find(column));
  if (!chosen.empty()) return chosen;

  const auto is_free = [&](std::size_t c) { return std::ranges::count(reserved, c) == 0; };
  const auto is_index = [&](std::size_t c) { return c == 0 && has_header && columns[c].name.empty(); };
  const auto is_eligible = [&](std::size_t c) { return is_free(c) && !is_index(c); };

  chosen = columns_where(*this, [&](std::size_t c) { return is_eligible(c) && columns[c].holds_numbers(); });
  // With no numbers anywhere there are no rows, or reading will name the first cell that is not one.
  if (chosen.empty()) chosen = columns_where(*this, is_eligible);
  if (chosen.empty()) throw bad_input(name + ": no column is left to work on; name one with --columns");

  const auto left_out = columns_where(
      *this, [&](std::size_t c) { return is_free(c) && !std::ranges::binary_search(chosen, c); });
  if (!left_out.empty()) {
    job.note(fmt::format("{}: left out column{} {} (no number first, or an index)", name,
                         left_out.size() > 1 ? "s" : "", list_of(*this, left_out)));
  }
  return chosen;
}

}  // namespace rankwise
