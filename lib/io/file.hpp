#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "rankwise/error.hpp"

namespace rankwise {

/// An open file descriptor. Every call is checked, and throws an `Error` that names the file on this rank
/// alone: `bad_input` for reading, `failure` for writing.
class File {
 public:
  File() = default;
  /// Takes ownership of `descriptor`; `name` is for messages.
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  ~File();
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;

  /// "-" is standard input.
  static File open_to_read(const std::string& path);
  /// Opens a file that exists, without truncating it. "-" is standard output.
  static File open_to_write(const std::string& path, const std::string& name);
  /// A file with no name in $TMPDIR or /tmp, to write and read back.
  static File open_scratch();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  bool is_regular() const;
  std::int64_t size() const;

  /// These fill `buffer` and return the number of bytes read, which is smaller only at the end of the file.
  std::size_t read(std::span<char> buffer) const;
  std::size_t read_at(std::int64_t offset, std::span<char> buffer) const;

  void write(std::string_view bytes) const;
  void write_at(std::int64_t offset, std::string_view bytes) const;

  /// Closes a written file; a network file system may report a full disk only now.
  void close();

 private:
  int descriptor_ = -1;
  std::string name_;
};

/// "NAME: cannot write: REASON", with the reason from errno.
Error write_error(const std::string& name);

}  // namespace rankwise
