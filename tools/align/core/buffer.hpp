#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace rankwise::align {

/// Working memory that is aligned for vectors, is never initialised, and only grows.
class Buffer {
 public:
  /// Room for `count` values. Growing loses the contents.
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > size_) grow(count * sizeof(T));
    return static_cast<T*>(memory_.get());
  }

 private:
  void grow(std::size_t bytes);

  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t size_ = 0;
};

/// The working memory of a sweep.
struct Scratch {
  Buffer rows;
  Buffer query;
  Buffer target;
  Buffer letters;
  Buffer scores;
  Buffer top;
  Buffer bottom;
  Buffer peaks;
};

}  // namespace rankwise::align
