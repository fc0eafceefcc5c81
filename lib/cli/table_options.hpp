// The options that every tool with tables shares.
#pragma once

#include <optional>
#include <vector>

#include "cli/options.hpp"
#include "io/table/schema.hpp"
#include "io/table/writer.hpp"

namespace rankwise {

/// --columns, for `Schema::choose`.
inline Option columns_option(std::vector<std::string>& columns) {
  return list_option("--columns", "C,...", columns,
                     "Columns by name or number from 1 (default: those of numbers, less an index)");
}

/// --header, --missing, --separator and --decimal.
inline std::vector<Option> table_input_options(TableOptions& table) {
  return {
      choice_option<bool>("--header", table.header, {{"yes", true}, {"no", false}},
                          "Whether the table has a header (default: detected)"),
      choice_option<bool>("--missing", table.skip_missing, {{"error", false}, {"skip", true}},
                          "What an empty cell, NA or NaN does to its row (default: error)"),
      choice_option<char>("--separator", table.separator,
                          {{"comma", ','}, {"tab", '\t'}, {"semicolon", ';'}, {"space", ' '}, {"pipe", '|'}},
                          "What separates the input's fields (default: detected)"),
      choice_option<char>("--decimal", table.decimal_mark, {{"point", '.'}, {"comma", ','}},
                          "The input's decimal mark (default: detected)")};
}

/// --format, which overrides `table_format_of`.
inline Option table_format_option(std::optional<TableFormat>& format) {
  return choice_option<TableFormat>(
      "--format", format, {{"tsv", TableFormat::tsv}, {"csv", TableFormat::csv}, {"npy", TableFormat::npy}},
      "The output's format (default: by the extension of -o, else tsv)");
}

}  // namespace rankwise
