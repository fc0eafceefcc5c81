#pragma once

#include "align/input/record_reader.hpp"
#include "job/job.hpp"

namespace rankwise::align {

/// Hands out a file's records in order, in even shares. A round's reading is sized so that most records were
/// parsed on the rank that gets them, and those are not copied.
class RecordQueue {
 public:
  /// Collective. `round_bytes` is the most that a rank reads at once, bar the end of a long record.
  RecordQueue(const Communicator& comm, Job& job, RecordReader& reader, std::int64_t round_bytes = 1 << 20);

  /// Of the latest records, in the file's bytes.
  double mean_record_bytes() const { return mean_record_bytes_; }

  /// How many records make a round: at least one for each rank.
  std::int64_t round_size() const;

  /// Collective. Reads towards `wanted` records, and returns how many of them can be taken: 0 only at the
  /// end. A fault is thrown when it is next in line, so which of two files fails first is well defined.
  std::int64_t prepare(std::int64_t wanted);

  /// Collective. This rank's block of the next `count` records, which must have been prepared.
  Share take(std::int64_t count);

  std::int64_t taken() const { return taken_; }
  const RecordReader& reader() const { return reader_; }

  /// On rank 0, about how many records the file has, or 0 if that is not known.
  double estimated_total() const;

 private:
  std::int64_t waiting() const { return reader_.records_read() - taken_; }
  void read(std::int64_t bytes);

  const Communicator& comm_;
  Job& job_;
  RecordReader& reader_;
  std::int64_t round_bytes_;
  double mean_record_bytes_ = 1;
  std::vector<std::shared_ptr<const Records>> parsed_here_;
  std::int64_t taken_ = 0;
};

/// Collective. Every rank's records, in rank order, appended to `all` on every rank.
void replicate(const Communicator& comm, const Share& own, Share& all);

}  // namespace rankwise::align
