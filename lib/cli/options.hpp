// A tool's command line as a table. Each entry stores into a variable, whose initial value is the default.
#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rankwise/error.hpp"

namespace rankwise {

struct Option {
  enum class Role { setting, input_file, output_file };

  std::string name;        ///< "--mode", or "TABLE" for a positional argument
  std::string value_name;  ///< shown in the help; empty for a flag
  std::string help;
  std::function<void(const std::string&)> store;  ///< throws `bad_input` to refuse a value
  bool required = false;
  Role role = Role::setting;
  const std::string* path = nullptr;  ///< of a file, so that the runner can keep outputs off inputs
};

inline Option required(Option option) {
  option.required = true;
  return option;
}

Option flag_option(std::string name, bool& target, std::string help);

Option text_option(std::string name, std::string value_name, std::string& target, std::string help);

/// Values separated by commas.
Option list_option(std::string name, std::string value_name, std::vector<std::string>& target,
                   std::string help);

/// A file to read, where "-" is standard input. A positional one is required unless `path` has a default.
Option input_option(std::string name, std::string& path, std::string help);

Option output_option(std::string name, std::string& path, std::string help);

/// Reads digits, which may be followed by an exponent as in 2.5e8. Throws `bad_input`.
__int128_t parse_whole_number(std::string_view text, __int128_t low, __int128_t high);

/// A whole number from `low` to `high`. `target` is a `T` or an optional one.
template <std::integral T, class Target>
Option integer_option(std::string name, std::string value_name, Target& target, T low, T high,
                      std::string help) {
  auto store = [&target, low, high](const std::string& text) {
    target = static_cast<T>(parse_whole_number(text, low, high));
  };
  return {std::move(name), std::move(value_name), std::move(help), store};
}

/// Reads a finite number. Throws `bad_input`.
double parse_real_number(std::string_view text);

/// One of several words, each standing for a value. `target` is a `T` or an optional one.
template <class T, class Target>
Option choice_option(std::string name, Target& target, std::vector<std::pair<std::string, T>> choices,
                     std::string help) {
  std::string words;
  for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
  auto store = [&target, words, choices = std::move(choices)](const std::string& text) {
    for (const auto& [word, value] : choices) {
      if (word != text) continue;
      target = value;
      return;
    }
    throw bad_input("choose one of " + words);
  };
  return {std::move(name), words, std::move(help), store};
}

}  // namespace rankwise
