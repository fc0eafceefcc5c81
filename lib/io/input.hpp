#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "io/file.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's

namespace rankwise {

/// The bytes of a file, a pipe or standard input ("-"), in order and unzipped if they are gzip. For one rank.
class InputStream {
 public:
  explicit InputStream(const std::string& path);

  /// Fills `buffer` and returns the number of bytes read, which is smaller only at the end. Damaged or
  /// truncated gzip throws `bad_input`.
  std::size_t read(std::span<char> buffer);

  /// As `read`, but the bytes before a fault are delivered first, so that only 0 marks the end.
  std::size_t read_some(std::span<char> buffer);

  const std::string& name() const { return file_.name(); }

  /// Whether the bytes are those of a regular file, so that every rank can read its own part by offset.
  bool is_plain_file() const { return is_plain_file_; }

  /// For progress: the size as stored (0 for a pipe), and how much of that has been read.
  std::int64_t stored_size() const { return stored_size_; }
  std::int64_t stored_position() const;

 private:
  File file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::int64_t stored_size_ = 0;
  bool is_plain_file_ = false;
};

}  // namespace rankwise
