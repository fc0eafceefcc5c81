#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.hpp"
#include "io/temporary_file.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise {

/// A result that all ranks write in order. Every member is collective, and its errors are agreed.
///
/// A regular file is written by all ranks at their own offsets, and appears only at `commit`. Standard output
/// ("-"), pipes and devices are written by rank 0. A name that ends in .gz gets gzip.
class OrderedOutput {
 public:
  OrderedOutput(const Communicator& comm, Job& job, const std::string& path);

  /// Appends each rank's `piece`, in rank order.
  void write(std::string_view piece);

  /// The same, for a piece in several parts. Where it can, it only finds their place, and leaves the rest to
  /// the function that it returns. That is not collective, may run on any thread, and may throw on this rank
  /// alone.
  [[nodiscard]] std::function<void()> start_writing(std::vector<std::string_view> parts);

  /// Says that exactly this many more bytes will come, which lets a file system take them faster.
  void expect(std::int64_t bytes);

  /// Closes the file and gives it its name.
  void commit();

 private:
  void write_through_root(std::span<const std::string_view> parts);

  const Communicator& comm_;
  Job& job_;
  bool gzip_;
  bool by_offset_ = false;
  std::unique_ptr<TemporaryFile> temporary_;  ///< none for a stream
  File file_;
  std::int64_t size_ = 0;
};

/// The extension that picks a file's format: lower case, without the dot or a final ".gz". Empty if none.
std::string format_extension(const std::string& path);

}  // namespace rankwise
