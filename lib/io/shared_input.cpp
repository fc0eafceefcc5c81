#include "io/shared_input.hpp"

#include <algorithm>

#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise {

SharedInput::SharedInput(const Communicator& comm, const std::string& path) : comm_(comm) {
  agree(comm_, [&] {
    if (!comm_.is_root()) return;
    name_ = stream_.emplace(path).name();
    if (!stream_->is_plain_file() || stream_->stored_size() == 0) return;  // files in /proc claim to be empty
    stream_.reset();
    size_ = file_.emplace(File::open_to_read(path)).size();
  });
  broadcast(comm_, name_);
  broadcast(comm_, size_);
  if (!size_) return;

  const auto unreachable = capture_error([&] {
    if (!comm_.is_root()) file_ = File::open_to_read(path);
  });
  const bool differs = unreachable || file_->size() != *size_;
  by_offset_ = !on_any_rank(comm_, differs);
}

std::size_t SharedInput::read(std::int64_t offset, std::span<char> buffer) {
  if (size_) buffer = buffer.first(std::clamp<std::int64_t>(*size_ - offset, 0, std::ssize(buffer)));
  if (!by_offset_) return read_through_root(offset, buffer);
  agree(comm_, [&] {
    if (file_->read_at(offset, buffer) == buffer.size()) return;
    throw bad_input(name_ + ": the file shrank while it was being read; wait until it is complete");
  });
  return buffer.size();
}

std::size_t SharedInput::read_through_root(std::int64_t offset, std::span<char> buffer) {
  const std::vector<Request> requests = gather(comm_, Request{offset, buffer.size()});
  std::optional<Error> error;
  Bytes received;
  std::string_view mine;
  if (comm_.is_root()) {
    forget_before(offset);
    const auto fetch_or_nothing = [&](int rank) {
      std::string_view bytes;
      if (!error) error = capture_error([&] { bytes = fetch(requests[rank]); });
      return bytes;
    };
    for (int rank = 1; rank < comm_.size(); ++rank) {
      const std::string_view bytes = fetch_or_nothing(rank);
      send_bytes(comm_, rank, std::as_bytes(std::span(bytes)));
    }
    mine = fetch_or_nothing(0);
  } else {
    received = receive_bytes(comm_, 0);
    mine = as_chars(received);
  }
  throw_if_any(comm_, error);
  return mine.copy(buffer.data(), buffer.size());
}

/// On rank 0. The result lasts until the next call.
std::string_view SharedInput::fetch(Request request) {
  if (file_) {
    window_.resize(request.size);
    return {window_.data(), file_->read_at(request.offset, window_)};
  }
  const auto start = static_cast<std::size_t>(request.offset - window_offset_);
  const std::size_t held = window_.size();
  if (start + request.size > held && !stream_ended_) {
    window_.resize(start + request.size);
    window_.resize(held + stream_->read(std::span(window_).subspan(held)));
    stream_ended_ = window_.size() < start + request.size;
  }
  return as_chars(window_).substr(std::min(start, window_.size()), request.size);
}

void SharedInput::forget_before(std::int64_t offset) {
  const std::int64_t count = std::clamp<std::int64_t>(offset - window_offset_, 0, std::ssize(window_));
  window_.erase(window_.begin(), window_.begin() + count);
  window_offset_ += count;
}

std::string SharedInput::head(std::size_t count) {
  std::string bytes(comm_.is_root() ? count : 0, '\0');
  bytes.resize(read(0, bytes));
  broadcast(comm_, bytes);
  return bytes;
}

void SharedInput::make_seekable() {
  if (size_) return;
  agree(comm_, [&] {
    if (!comm_.is_root()) return;
    constexpr std::size_t step = 1U << 20;
    File copy = File::open_scratch();
    for (std::int64_t offset = 0;;) {
      const std::string_view bytes = fetch({offset, step});
      if (bytes.empty()) break;
      copy.write(bytes);
      forget_before(offset += std::ssize(bytes));
    }
    size_ = file_.emplace(std::move(copy)).size();
  });
  broadcast(comm_, size_);
}

void SharedInput::report_progress(Job& job, std::int64_t offset) const {
  const bool zipped_file = !size_ && stream_ && stream_->stored_size() > 0;
  const std::int64_t done = zipped_file ? stream_->stored_position() : offset;
  const std::int64_t total = zipped_file ? stream_->stored_size() : size_.value_or(0);
  job.progress(static_cast<double>(done), static_cast<double>(total), "bytes");
}

}  // namespace rankwise
