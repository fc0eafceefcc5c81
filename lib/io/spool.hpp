#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/file.hpp"
#include "rankwise/wire.hpp"

namespace rankwise {

/// Numbered values that one rank puts aside: the first few megabytes in memory, the rest in a scratch file.
class Spool {
 public:
  explicit Spool(std::size_t memory_bytes = 16U << 20) : memory_left_(memory_bytes) {}

  std::size_t size() const { return slots_.size(); }

  template <class T>
  void append(const T& value) {
    replace(size(), value);
  }

  template <class T>
  void replace(std::size_t index, const T& value) {
    pack_into(bytes_, value);
    store(index);
  }

  template <class T>
  void read(std::size_t index, T& value) {
    unpack_into(value, load(index));
  }

 private:
  struct Slot {
    std::size_t size = 0;
    std::size_t room = 0;
    Bytes memory;
    std::optional<std::int64_t> file_offset;
  };

  Slot allocate(std::size_t size);
  void store(std::size_t index);
  std::span<const std::byte> load(std::size_t index);

  std::vector<Slot> slots_;
  std::size_t memory_left_;
  std::optional<File> file_;
  std::int64_t file_size_ = 0;
  Bytes bytes_;
};

}  // namespace rankwise
