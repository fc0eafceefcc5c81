#pragma once

#include <string>

namespace rankwise {

/// A hidden sibling of `destination` that can take its place in one step. Unless it does, it is removed: by
/// the destructor, or when SIGINT, SIGTERM, SIGHUP or SIGPIPE ends the process.
class TemporaryFile {
 public:
  /// Creates the file, with the permissions of `destination` if that exists. A symbolic link is followed.
  explicit TemporaryFile(const std::string& destination);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }
  void replace_destination();

  /// Removes every temporary file of this process, for an abort that will run no destructors.
  static void remove_all();

 private:
  std::string name_;
  std::string destination_;
  std::string path_;
};

}  // namespace rankwise
