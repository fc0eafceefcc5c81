#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace rankwise {

template <class T>
struct UnfilledAllocator : std::allocator<T> {
  template <class U>
  void construct(U* address) {
    ::new (address) U;
  }
};

/// A vector whose `resize` leaves new numbers unset, for data that is about to be read or written over it.
template <class T>
using Buffer = std::vector<T, UnfilledAllocator<T>>;

template <class Container, class Range>
void append(Container& container, const Range& more) {
  container.insert(container.end(), more.begin(), more.end());
}

template <class T>
std::span<char> writable_chars(Buffer<T>& values) {
  return {reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)};
}

template <class T, class Allocator>
std::string_view as_chars(const std::vector<T, Allocator>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace rankwise
