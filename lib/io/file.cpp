#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "rankwise/session.hpp"

namespace rankwise {
namespace {

Error read_error(const std::string& name) {
  return bad_input(fmt::format("{}: cannot read: {}", name, std::strerror(errno)));
}

/// Repeats `transfer(done)` until `size` bytes have moved or the file ends, and returns how many did.
template <class Transfer>
std::size_t transfer_all(std::size_t size, Error (*error)(const std::string&), const std::string& name,
                         Transfer transfer) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t moved = transfer(done);
    if (moved == 0) break;
    if (moved < 0 && errno != EINTR) throw error(name);
    if (moved > 0) done += moved;
  }
  return done;
}

struct stat status_of(const File& file) {
  struct stat status = {};
  if (fstat(file.descriptor(), &status) != 0) throw read_error(file.name());
  return status;
}

}  // namespace

Error write_error(const std::string& name) {
  return failure(fmt::format("{}: cannot write: {}", name, std::strerror(errno)));
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File File::open_to_read(const std::string& path) {
  if (path.starts_with("/dev/fd/") && path != "/dev/fd/0" && started_by_launcher()) {
    throw bad_input(path + ": mpirun does not pass <(...) on to the ranks; use a file, a named pipe or -");
  }
  const std::string name = path == "-" ? "standard input" : path;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw read_error(name);
  return {descriptor, name};
}

File File::open_to_write(const std::string& path, const std::string& name) {
  const int descriptor = path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) throw write_error(name);
  return {descriptor, name};
}

File File::open_scratch() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  const std::string name = fmt::format("a scratch file in {} (set TMPDIR to move it)", folder);
  std::string path = folder + "/rankwise-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw write_error(name);
  unlink(path.c_str());
  return {descriptor, name};
}

bool File::is_regular() const { return S_ISREG(status_of(*this).st_mode); }

std::int64_t File::size() const { return status_of(*this).st_size; }

std::size_t File::read(std::span<char> buffer) const {
  return transfer_all(buffer.size(), read_error, name_, [&](std::size_t done) {
    return ::read(descriptor_, buffer.data() + done, buffer.size() - done);
  });
}

std::size_t File::read_at(std::int64_t offset, std::span<char> buffer) const {
  return transfer_all(buffer.size(), read_error, name_, [&](std::size_t done) {
    return pread(descriptor_, buffer.data() + done, buffer.size() - done, offset + static_cast<off_t>(done));
  });
}

void File::write(std::string_view bytes) const {
  const std::size_t written = transfer_all(bytes.size(), write_error, name_, [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
  if (written < bytes.size()) throw write_error(name_);
}

void File::write_at(std::int64_t offset, std::string_view bytes) const {
  const std::size_t written = transfer_all(bytes.size(), write_error, name_, [&](std::size_t done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + static_cast<off_t>(done));
  });
  if (written < bytes.size()) throw write_error(name_);
}

void File::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) throw write_error(name_);
}

}  // namespace rankwise
