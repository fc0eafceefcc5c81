// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace rankwise {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const auto store = [&option](const std::string& text) {
    try {
      option.store(text);
    } catch (const Error& error) {
      throw bad_input(fmt::format("{} cannot be '{}'; {}", option.name, text, error.what()));
    }
  };
  if (option.value_name.empty()) {
    app.add_flag_callback(option.name, [store] { store(""); }, option.help);
  } else {
    app.add_option_function<std::string>(option.name, store, option.help)
        ->type_name(option.value_name)
        ->required(option.required);
  }
}

}  // namespace

std::optional<std::string> parse_command_line(int argc, char** argv, const Tool& tool,
                                              const std::string& version) {
  CLI::App app(tool.summary, tool.name);
  app.set_version_flag("--version", tool.name + " " + version, "Print the version and exit");
  for (const Option& option : tool.options) add_option(app, option);
  std::string footer = "Examples:";
  for (const std::string& example : tool.examples) footer += "\n  " + example;

  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    std::string help = app.help();
    help.erase(help.find_last_not_of('\n') + 1);
    return help + "\n\n" + footer + "\n";  // CLI11 2.5 would rewrap a footer of its own
  } catch (const CLI::CallForVersion& request) {
    return std::string(request.what()) + "\n";
  } catch (const CLI::ParseError& error) {
    throw bad_input(fmt::format("{}; see {} --help", error.what(), tool.name));
  }
}

}  // namespace rankwise
