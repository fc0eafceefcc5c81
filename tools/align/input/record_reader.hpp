#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/input/record_parser.hpp"
#include "io/file.hpp"
#include "io/input.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::align {

/// Reads FASTA or FASTQ in rounds. All ranks parse a plain file side by side; rank 0 parses gzip and pipes.
/// The records and the first fault are the same at any rank count.
class RecordReader {
 public:
  /// Collective. Reads the first record, whose letters decide how the rest is scored.
  RecordReader(const Communicator& comm, Job& job, const std::string& path);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  /// The distinct letters of the first record.
  std::string first_letters() const;

  /// Any other letter is a fault from here on, and throws at once if the first record has it.
  void restrict_letters(const Alphabet& alphabet);

  /// Collective. This rank's part, perhaps empty, of the records in about the next `bytes`; the first call
  /// gives the first record alone. A round stops short of a fault, which `throw_if_faulty` then reports.
  Records read(std::int64_t bytes);

  /// The rest gives the same on all ranks, without communication.
  bool has_more() const { return first_record_ || (!at_end_ && !fault_); }
  void throw_if_faulty() const;
  std::int64_t records_read() const { return first_record_ ? 0 : passed_.number; }
  std::int64_t bytes_read() const { return offset_; }
  const std::string& name() const { return name_; }

  /// "FILE:LINE: record 3 (NAME): PROBLEM".
  Error describe(const Fault& fault) const;

  /// On rank 0, the part of the file that has been read, or 0 if that is not known.
  double fraction_read() const;

 private:
  struct Piece;

  void open_on_every_rank(const std::string& path);
  TextCursor cursor_at(std::int64_t offset, std::size_t buffer_bytes) const;
  Piece parse_own_range(std::int64_t bytes, Records& records) const;
  Piece parse_stream(std::int64_t bytes, Records& records);
  void join_pieces(const Piece& own, Records& records);

  const Communicator& comm_;
  std::string name_;
  std::optional<InputStream> stream_;          ///< on rank 0
  std::optional<RecordParser> stream_parser_;  ///< on rank 0
  std::optional<File> plain_file_;             ///< if all ranks read
  std::int64_t plain_size_ = 0;
  char marker_ = 0;
  Alphabet alphabet_;
  std::optional<Records> first_record_;
  std::string first_name_;
  std::vector<FirstUse> first_uses_;
  std::int64_t offset_ = 0;
  Place passed_;  ///< the numbers of records and lines before `offset_`
  bool at_end_ = false;
  std::optional<Error> fault_;
};

}  // namespace rankwise::align
