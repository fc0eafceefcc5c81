// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rankwise {

constexpr std::int64_t most_array_columns = 1 << 20;

constexpr std::string_view npy_magic = "\x93NUMPY";

/// The most bytes that a header may take.
constexpr std::size_t npy_header_limit = 64U << 10;

struct NpyHeader {
  char kind = 'f';  ///< 'i', 'u', 'f' or 'c'
  std::size_t item_bytes = 8;
  bool big_endian = false;
  bool fortran_order = false;
  bool is_vector = false;
  std::int64_t rows = 0;
  std::size_t columns = 1;
  std::int64_t data_offset = 0;

  bool holds_floats() const { return kind == 'f' || kind == 'c'; }
  std::int64_t data_bytes() const { return rows * static_cast<std::int64_t>(columns * item_bytes); }
};

/// Reads the header from the first bytes of the file called `name`, or throws `bad_input`.
NpyHeader parse_npy_header(const std::string& name, std::string_view head);

/// The header of a little-endian array in C order.
std::string format_npy_header(const NpyHeader& header);

}  // namespace rankwise
