#include "align/core/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace rankwise::align {

void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t wanted = std::max(bytes, size_ + size_ / 4);
  const std::size_t alignment = wanted >= huge_page / 2 ? huge_page : cache_line;
  const std::size_t size = (wanted + alignment - 1) / alignment * alignment;
  size_ = 0;
  memory_.reset();
  memory_.reset(std::aligned_alloc(alignment, size));
  if (!memory_) throw std::bad_alloc();
  size_ = size;
  // Faulting in small pages would take longer than the kernels take to fill them.
  if (alignment == huge_page) madvise(memory_.get(), size, MADV_HUGEPAGE);
}

}  // namespace rankwise::align
