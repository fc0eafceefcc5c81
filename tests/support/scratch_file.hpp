#pragma once

#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <string>

#include "rankwise/collectives.hpp"

namespace rankwise::test {

/// Collective. A file with the given text, which every rank can read.
class ScratchFile {
 public:
  ScratchFile(const Communicator& comm, const std::string& text, bool gzip) : owner_(comm.is_root()) {
    if (owner_) {
      path_ = std::filesystem::temp_directory_path() / "rankwise-test-XXXXXX";
      gzFile file = gzdopen(mkstemp(path_.data()), gzip ? "w" : "wT");
      gzfwrite(text.data(), 1, text.size(), file);
      gzclose(file);
    }
    broadcast(comm, path_);
  }
  ~ScratchFile() {
    if (owner_) unlink(path_.c_str());
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  bool owner_;
  std::string path_;
};

}  // namespace rankwise::test
