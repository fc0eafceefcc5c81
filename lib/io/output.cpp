#include "io/output.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise {
namespace {

namespace fs = std::filesystem;

/// Gzip files may be concatenated, so each rank compresses its own piece.
std::string gzip_members(std::string_view text) {
  constexpr std::size_t member_bytes = 1U << 30;  // zlib counts in 32 bits
  constexpr int gzip_wrapper = 16;
  constexpr int memory_level = 8;
  std::string zipped;
  do {
    const std::string_view member = text.substr(0, member_bytes);
    text.remove_prefix(member.size());
    z_stream stream = {};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_wrapper, memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
    const std::size_t start = zipped.size();
    stream.avail_in = member.size();
    stream.next_in = reinterpret_cast<const Bytef*>(member.data());
    stream.avail_out = deflateBound(&stream, member.size());
    zipped.resize(start + stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(zipped.data() + start);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw failure("zlib could not compress the output");
    zipped.resize(start + stream.total_out);
  } while (!text.empty());
  return zipped;
}

std::string last_extension(const fs::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

void refuse_other_compression(const std::string& path) {
  const std::string extension = last_extension(path);
  if (extension != "bz2" && extension != "xz" && extension != "zst" && extension != "zip") return;
  throw bad_input(path + ": only gzip can be written; end the name in .gz, or pipe into the compressor");
}

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

/// Whether `path` names something that is already open or cannot be replaced, such as a pipe or a device.
bool is_stream(const std::string& path) {
  if (is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/")) return true;
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
}

File open_stream(const std::string& path) {
  if (is_standard_output(path)) return File::open_to_write("-", "standard output");
  File file = File::open_to_write(path, path);
  if (file.is_regular()) fcntl(file.descriptor(), F_SETFL, O_APPEND);  // a log that the shell redirected to
  return file;
}

}  // namespace

OrderedOutput::OrderedOutput(const Communicator& comm, Job& job, const std::string& path)
    : comm_(comm), job_(job), gzip_(last_extension(path) == "gz") {
  const auto phase = job_.enter(Phase::write);
  refuse_other_compression(path);
  std::string shared_path;
  agree(comm_, [&] {
    if (!comm_.is_root()) return;
    if (is_stream(path)) {
      file_ = open_stream(path);
    } else {
      temporary_ = std::make_unique<TemporaryFile>(path);
      shared_path = temporary_->path();
      file_ = File::open_to_write(shared_path, path);
    }
  });
  broadcast(comm_, shared_path);
  if (shared_path.empty()) return;
  if (!comm_.is_root()) temporary_ = TemporaryFile::share(shared_path);

  // On a disk that only rank 0's node has, the file is written through rank 0 like a pipe.
  const auto unreachable = capture_error([&] {
    if (!comm_.is_root()) file_ = File::open_to_write(shared_path, path);
  });
  by_offset_ = !on_any_rank(comm_, unreachable.has_value());
}

void OrderedOutput::write(std::string_view piece) {
  const auto phase = job_.enter(Phase::write);
  const std::function<void()> finish = start_writing({piece});
  if (by_offset_) agree(comm_, finish);
}

std::function<void()> OrderedOutput::start_writing(std::vector<std::string_view> parts) {
  const auto phase = job_.enter(Phase::write);
  const auto zipped = std::make_shared<std::string>();
  if (gzip_) {
    agree(comm_, [&] {
      for (const std::string_view part : parts) *zipped += part.empty() ? "" : gzip_members(part);
    });
    parts = {*zipped};
  }
  if (!by_offset_) {
    write_through_root(parts);
    return [] {};
  }
  std::int64_t size = 0;
  for (const std::string_view part : parts) size += std::ssize(part);
  return [this, zipped, parts, offset = place_in_order(comm_, size, size_).begin]() mutable {
    for (const std::string_view part : parts)
      file_.write_at(std::exchange(offset, offset + std::ssize(part)), part);
  };
}

void OrderedOutput::expect(std::int64_t bytes) {
  // Only a hint: where it fails, the writes will say whether anything is wrong.
  if (temporary_ && comm_.is_root() && !gzip_)
    fallocate(file_.descriptor(), FALLOC_FL_KEEP_SIZE, size_, bytes);
}

void OrderedOutput::write_through_root(std::span<const std::string_view> parts) {
  std::optional<Error> error;
  const auto append = [&](std::string_view bytes) {
    size_ += std::ssize(bytes);
    if (!error) error = capture_error([&] { file_.write(bytes); });
  };
  if (comm_.is_root()) {
    std::ranges::for_each(parts, append);
    for (int rank = 1; rank < comm_.size(); ++rank) {
      const Bytes bytes = receive_bytes(comm_, rank);
      append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
  } else {
    std::string joined;
    for (std::size_t k = 0; parts.size() > 1 && k < parts.size(); ++k) joined += parts[k];
    send_bytes(comm_, 0, std::as_bytes(std::span(parts.size() == 1 ? parts.front() : joined)));
  }
  throw_if_any(comm_, error);
}

void OrderedOutput::commit() {
  const auto phase = job_.enter(Phase::write);
  agree(comm_, [&] {
    if (gzip_ && size_ == 0 && comm_.is_root()) file_.write(gzip_members(""));
    file_.close();
  });
  agree(comm_, [&] {
    if (temporary_ && comm_.is_root()) temporary_->replace_destination();
  });
}

std::string format_extension(const std::string& path) {
  return last_extension(last_extension(path) == "gz" ? fs::path(path).stem() : fs::path(path));
}

}  // namespace rankwise
