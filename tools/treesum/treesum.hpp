#pragma once

#include "io/table/writer.hpp"
#include "treesum/totals.hpp"

namespace rankwise::treesum {

struct Request {
  std::string tree = "-";
  std::string values;
  Direction direction = Direction::up;
  Operation operation = Operation::sum;
  std::vector<std::string> columns;
  TableOptions table;
};

/// Collective. Writes each node's id and total.
void write_totals(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                  OrderedOutput& output);

}  // namespace rankwise::treesum
