// From what the user asked for and what the table holds, to the columns that are read and written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/schema.hpp"
#include "io/table/writer.hpp"
#include "scan/settings.hpp"

namespace rankwise::scan {

struct Request {
  std::string input = "-";
  TableOptions table;
  std::vector<std::string> columns;
  std::string restart_on;
  bool append = false;
  bool as_float = false;
  std::optional<TableFormat> format;
  Settings settings;
};

struct Plan {
  Selection selection;  ///< its numbers are those kept for an array, and then the scanned ones
  std::size_t kept_numbers = 0;
  bool keeps_texts = false;
  std::optional<std::size_t> key_slot;  ///< among the texts
  TablePlan output;

  std::size_t scanned_columns() const { return selection.numbers.size() - kept_numbers; }
};

/// Throws `bad_input` for options that cannot go together.
void check_request(const Request& request);

/// Throws `bad_input` if the table does not suit the request.
Plan make_plan(const Request& request, const Schema& schema, TableFormat format, Job& job);

}  // namespace rankwise::scan
