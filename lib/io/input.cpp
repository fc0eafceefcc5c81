#include "io/input.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

namespace rankwise {

InputStream::InputStream(const std::string& path)
    : file_(File::open_to_read(path)), stream_(gzdopen(dup(file_.descriptor()), "rb"), gzclose) {
  if (!stream_) throw std::bad_alloc();
  gzbuffer(stream_.get(), 1U << 17);
  if (file_.is_regular()) {
    stored_size_ = file_.size();
    is_plain_file_ = path != "-" && !path.starts_with("/dev/std") && gzdirect(stream_.get()) != 0;
  }
}

std::size_t InputStream::read(std::span<char> buffer) {
  const std::size_t length = read_some(buffer);
  return length == 0 || length == buffer.size() ? length : length + read(buffer.subspan(length));
}

std::size_t InputStream::read_some(std::span<char> buffer) {
  const std::size_t length = gzfread(buffer.data(), 1, buffer.size(), stream_.get());
  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (length > 0 || buffer.empty() || status == Z_OK) return length;
  if (status == Z_ERRNO) throw bad_input(fmt::format("{}: cannot read: {}", name(), std::strerror(errno)));
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  throw bad_input(fmt::format("{}: the gzip data is {}; copy or compress the file again", name(),
                              status == Z_BUF_ERROR ? "truncated" : "damaged"));
}

std::int64_t InputStream::stored_position() const { return stored_size_ > 0 ? gzoffset(stream_.get()) : 0; }

}  // namespace rankwise
