#pragma once

#include <optional>
#include <string>

#include "cli/tool.hpp"

namespace rankwise {

/// Stores the arguments through the tool's options, or throws `bad_input`. For --help and --version it
/// returns the text to print instead.
std::optional<std::string> parse_command_line(int argc, char** argv, const Tool& tool,
                                              const std::string& version);

}  // namespace rankwise
