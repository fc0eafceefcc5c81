#include "align/core/buffer.hpp"

#include <algorithm>

#include "io/large_array.hpp"

namespace rankwise::align {

void Buffer::grow(std::size_t bytes) {
  const std::size_t size = std::max(bytes, size_ + size_ / 4);
  size_ = 0;
  memory_.reset();
  memory_.reset(allocate_pages(size));
  size_ = size;
}

}  // namespace rankwise::align
