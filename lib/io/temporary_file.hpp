#pragma once

#include <memory>
#include <string>

namespace rankwise {

/// A hidden sibling of `destination` that can take its place in one step. Unless it does, it is removed: by
/// the destructor, or when SIGINT, SIGTERM, SIGHUP or SIGPIPE ends the process.
class TemporaryFile {
 public:
  /// Creates the file, with the permissions of `destination` if that exists. A symbolic link is followed.
  explicit TemporaryFile(const std::string& destination);
  /// Shares the duty of removing a file that another rank created, which a launcher may kill without warning.
  static std::unique_ptr<TemporaryFile> share(std::string path);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }
  void replace_destination();

  /// Removes every temporary file that this process holds, for an abort that will run no destructors.
  static void remove_all();

 private:
  TemporaryFile() = default;

  std::string name_;
  std::string destination_;
  std::string path_;
};

}  // namespace rankwise
