// How values travel between ranks. Trivially copyable types, strings and vectors need nothing. Any other
// struct lists its fields:
//
//   struct Named { std::string name; double value; auto fields() { return std::tie(name, value); } };
//
// A type that hides its memory has `flatten()`, which returns a value that can travel, and `restore` from
// that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <vector>

namespace rankwise {

using Bytes = std::vector<std::byte>;

namespace detail {

/// Calls `transfer(address, bytes)` on each run of raw bytes in `value`. Packing and unpacking are this one
/// walk: a length is transferred before its elements, and the container is then resized to it.
template <bool Unpacking, class T, class Transfer>
void walk(T& value, Transfer& transfer) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    transfer(&value, sizeof(T));
  } else if constexpr (std::ranges::contiguous_range<T>) {
    std::uint64_t length = value.size();
    transfer(&length, sizeof length);
    if (length != value.size()) value.resize(length);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (length > 0) transfer(value.data(), length * sizeof(typename T::value_type));
    } else {
      for (auto& element : value) walk<Unpacking>(element, transfer);
    }
  } else if constexpr (requires { value.flatten(); }) {
    auto flat = value.flatten();
    walk<Unpacking>(flat, transfer);
    if constexpr (Unpacking) value.restore(flat);
  } else {
    std::apply([&](auto&... field) { (walk<Unpacking>(field, transfer), ...); }, value.fields());
  }
}

}  // namespace detail

/// Like `pack`, but reuses the memory of `bytes`.
template <class T>
void pack_into(Bytes& bytes, const T& value) {
  auto& only_read = const_cast<T&>(value);
  std::size_t total = 0;
  auto measure = [&](const void*, std::size_t size) { total += size; };
  detail::walk<false>(only_read, measure);

  bytes.resize(total);
  std::byte* next = bytes.data();
  auto append = [&](const void* address, std::size_t size) {
    std::memcpy(next, address, size);
    next += size;
  };
  detail::walk<false>(only_read, append);
}

/// Like `unpack`, but reuses the memory of `value`.
template <class T>
void unpack_into(T& value, std::span<const std::byte> bytes) {
  auto take = [&](void* address, std::size_t size) {
    if (size > bytes.size()) throw std::logic_error("a message is shorter than the type that receives it");
    std::memcpy(address, bytes.data(), size);
    bytes = bytes.subspan(size);
  };
  detail::walk<true>(value, take);
}

template <class T>
Bytes pack(const T& value) {
  Bytes bytes;
  pack_into(bytes, value);
  return bytes;
}

template <class T>
T unpack(std::span<const std::byte> bytes) {
  T value{};
  unpack_into(value, bytes);
  return value;
}

}  // namespace rankwise
