#include "io/spool.hpp"

#include <utility>

#include "io/buffer.hpp"

namespace rankwise {

Spool::Slot Spool::allocate(std::size_t size) {
  Slot slot;
  slot.room = size;
  if (size <= memory_left_) {
    memory_left_ -= size;
  } else {
    if (!file_) file_ = File::open_scratch();
    slot.file_offset = std::exchange(file_size_, file_size_ + static_cast<std::int64_t>(size));
  }
  return slot;
}

void Spool::store(std::size_t index) {
  if (index == slots_.size()) slots_.emplace_back();
  Slot& slot = slots_.at(index);
  if (bytes_.size() > slot.room) slot = allocate(bytes_.size());
  slot.size = bytes_.size();
  if (slot.file_offset) {
    file_->write_at(*slot.file_offset, as_chars(bytes_));
  } else {
    slot.memory = bytes_;
  }
}

std::span<const std::byte> Spool::load(std::size_t index) {
  const Slot& slot = slots_.at(index);
  if (!slot.file_offset) return slot.memory;
  bytes_.resize(slot.size);
  const std::size_t read =
      file_->read_at(*slot.file_offset, {reinterpret_cast<char*>(bytes_.data()), slot.size});
  if (read != slot.size) throw failure(file_->name() + ": cannot read back what was written");
  return bytes_;
}

}  // namespace rankwise
