#pragma once

#include "io/output.hpp"
#include "scan/plan.hpp"

namespace rankwise::scan {

/// Collective. Reads the request's table, scans it and writes it, round by round.
void scan_table(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                OrderedOutput& output);

}  // namespace rankwise::scan
