#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <vector>

#include "io/buffer.hpp"

namespace rankwise {

/// Memory to be freed with std::free. A large block gets huge pages: faulting in small ones, and missing them
/// in the processor's page cache, would take longer than the work on them.
inline void* allocate_pages(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
  void* memory = std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

template <class T>
struct PageAllocator : UnfilledAllocator<T> {
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
};

/// A `Buffer` for data that is large and is used in no order.
template <class T>
using LargeArray = std::vector<T, PageAllocator<T>>;

}  // namespace rankwise
