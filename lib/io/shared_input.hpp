#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "io/buffer.hpp"
#include "io/input.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise {

/// An input of which each rank reads its own bytes by offset. Ranks read a plain file themselves. Rank 0
/// serves pipes, gzip and files that only its node has. Members are collective unless const, and errors are
/// agreed.
class SharedInput {
 public:
  SharedInput(const Communicator& comm, const std::string& path);

  const std::string& name() const { return name_; }

  /// The number of bytes, if that is known before they are read.
  std::optional<std::int64_t> size() const { return size_; }

  /// Fills `buffer` from `offset`, and returns the number of bytes read, which is smaller only at the end.
  /// Unless the size is known, no offset may be below one that rank 0 gave in this call or an earlier one.
  std::size_t read(std::int64_t offset, std::span<char> buffer);

  /// The first `count` bytes, or all if there are fewer, on every rank.
  std::string head(std::size_t count);

  /// Copies a stream to a scratch file, so that its size is known and it can be read in any order.
  void make_seekable();

  /// Tells the job that the input has been used up to `offset`.
  void report_progress(Job& job, std::int64_t offset) const;

 private:
  struct Request {
    std::int64_t offset;
    std::size_t size;
  };

  std::size_t read_through_root(std::int64_t offset, std::span<char> buffer);
  std::string_view fetch(Request request);
  void forget_before(std::int64_t offset);

  const Communicator& comm_;
  std::string name_;
  std::optional<std::int64_t> size_;
  bool by_offset_ = false;
  std::optional<File> file_;
  std::optional<InputStream> stream_;  ///< on rank 0
  Buffer<char> window_;                ///< the part of the stream that may still be asked for
  std::int64_t window_offset_ = 0;
  bool stream_ended_ = false;
};

}  // namespace rankwise
