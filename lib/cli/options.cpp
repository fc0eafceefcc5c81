#include "cli/options.hpp"

#include <algorithm>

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
