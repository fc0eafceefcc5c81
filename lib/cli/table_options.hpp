// The options that every tool with tables shares.
#pragma once

#include <optional>
#include <vector>

#include "cli/tool.hpp"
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

inline Option modulus_option(std::optional<std::uint64_t>& modulus) {
  return integer_option<std::uint64_t>("--mod", "M", modulus, 1, UINT64_MAX,
                                       "Work modulo M, which is below 2^64");
}

inline Option float_option(bool& as_float) {
  return flag_option("--float", as_float, "Work in float64 even on exact numbers");
}

/// --format, which overrides `table_format_of`.
inline Option table_format_option(std::optional<TableFormat>& format) {
  return choice_option<TableFormat>(
      "--format", format, {{"tsv", TableFormat::tsv}, {"csv", TableFormat::csv}, {"npy", TableFormat::npy}},
      "The output's format (default: by the extension of -o, else tsv)");
}

inline TableFormat output_format(const Context& context, std::optional<TableFormat> chosen) {
  return chosen.value_or(table_format_of(context.output_path));
}

/// --device, for `cuda::load_gpu`.
inline Option device_option(bool& on_gpu) {
  return choice_option<bool>("--device", on_gpu, {{"cpu", false}, {"cuda", true}},
                             "Where to compute (default: cpu)");
}

/// A tool's own options, followed by those for the tables that it reads and writes.
inline std::vector<Option> with_table_options(std::vector<Option> options, TableOptions& table,
                                              std::optional<TableFormat>& format) {
  std::ranges::move(table_input_options(table), std::back_inserter(options));
  options.push_back(table_format_option(format));
  return options;
}

}  // namespace rankwise
