// The tool's tables. Everything here is collective.
#pragma once

#include "io/table/writer.hpp"
#include "jd/pairs.hpp"

namespace rankwise::jd {

struct Destination {
  Job& job;
  OrderedOutput& output;
  TableFormat format;
};

/// Both in the order of the list.
void write_values(const Problem& problem, const Pairs& pairs, const Destination& destination);
void write_vectors(Problem& problem, const Pairs& pairs, const Destination& destination);

/// The size of batched QR's factor for each block size that is a power of two, and for the whole matrix.
void write_fill(Problem& problem, const Destination& destination);

}  // namespace rankwise::jd
