// The two ways to pair the records of two files. Both are collective, and write the same at any rank count.
#pragma once

#include "align/driver/reporter.hpp"
#include "align/input/record_queue.hpp"

namespace rankwise::align {

struct Pairing {
  const Communicator& comm;
  Job& job;
  RecordQueue& queries;
  RecordQueue& targets;
  Reporter& reporter;
};

/// Pairs the records in order, as they stream in. SAM's header has to list every target, so for SAM the
/// targets are first spread over the ranks while the queries wait in scratch files.
void align_zipped(const Pairing& pairing);

/// Pairs each query with each target. The queries stream. Targets that take more than `small_bytes` stay
/// spread over the ranks; a smaller set is copied to each if there are enough queries to go round.
void align_all(const Pairing& pairing, std::int64_t small_bytes = 8 << 20);

}  // namespace rankwise::align
