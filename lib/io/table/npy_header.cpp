#include "io/table/npy_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <vector>

#include "io/table/cell.hpp"
#include "rankwise/error.hpp"

namespace rankwise {
namespace {

Error damaged(const std::string& name) {
  return bad_input(name + ": the .npy header is damaged or truncated; save or copy the array again");
}

/// The header's Python dictionary, without spaces and with one kind of quote.
class Dictionary {
 public:
  Dictionary(const std::string& name, std::string_view text) : name_(name), text_(text) {
    std::erase(text_, ' ');
    std::ranges::replace(text_, '"', '\'');
  }

  /// The text from the value of `key` on.
  std::string_view at(std::string_view key) const {
    const std::string label = fmt::format("'{}':", key);
    const std::size_t found = text_.find(label);
    if (found == std::string::npos) throw damaged(name_);
    return std::string_view(text_).substr(found + label.size());
  }

 private:
  const std::string& name_;
  std::string text_;
};

void read_type(const std::string& name, std::string_view value, NpyHeader& header) {
  constexpr std::array<std::string_view, 12> types{"c16", "c8", "f8", "f4", "i8", "i4",
                                                   "i2",  "i1", "u8", "u4", "u2", "u1"};
  const std::string_view type =
      value.starts_with('\'') ? value.substr(1, value.find('\'', 1) - 1) : "a record";
  if (type.find_first_of("<>|=") != 0 || std::ranges::count(types, type.substr(1)) == 0) {
    throw bad_input(fmt::format("{}: cannot read an array of type {}; save integers, float32 or float64",
                                name, quote_for_message(type)));
  }
  header.big_endian = type[0] == '>';
  header.kind = type[1];
  header.item_bytes = type.ends_with("16") ? 16 : type[2] - '0';
}

std::vector<std::int64_t> read_shape(const std::string& name, std::string_view value) {
  std::vector<std::int64_t> shape;
  if (!value.starts_with('(')) throw damaged(name);
  for (value.remove_prefix(1); !value.starts_with(')');) {
    const auto parsed = std::from_chars(value.data(), value.data() + value.size(), shape.emplace_back());
    if (parsed.ec != std::errc() || shape.back() < 0) throw damaged(name);
    value.remove_prefix(parsed.ptr - value.data());
    if (value.starts_with('L')) value.remove_prefix(1);  // from Python 2
    if (value.starts_with(',')) value.remove_prefix(1);
  }
  return shape;
}

void set_shape(const std::string& name, const std::vector<std::int64_t>& shape, NpyHeader& header) {
  if (shape.empty() || shape.size() > 2) {
    throw bad_input(fmt::format("{}: the array has {} dimensions; reshape it to 1 or 2", name, shape.size()));
  }
  header.is_vector = shape.size() == 1;
  const std::int64_t columns = header.is_vector ? 1 : shape[1];
  if (columns > most_array_columns) {
    throw bad_input(fmt::format("{}: the array has {} columns, and the limit is {}; transpose it", name,
                                columns, most_array_columns));
  }
  header.columns = columns;
  header.rows = columns > 0 ? shape[0] : 0;
  if (header.rows > std::numeric_limits<std::int64_t>::max() / 16 / (columns + 1)) throw damaged(name);
}

}  // namespace

NpyHeader parse_npy_header(const std::string& name, std::string_view head) {
  constexpr std::size_t length_offset = npy_magic.size() + 2;
  if (head.size() < length_offset + 4) throw damaged(name);
  const int version = static_cast<unsigned char>(head[npy_magic.size()]);
  if (version < 1 || version > 3) {
    throw bad_input(
        fmt::format("{}: cannot read .npy version {}; save it as version 1, 2 or 3", name, version));
  }
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  std::size_t length = 0;
  std::memcpy(&length, head.data() + length_offset, length_bytes);
  if (length_offset + length_bytes + length > head.size()) throw damaged(name);

  const Dictionary dictionary(name, head.substr(length_offset + length_bytes, length));
  NpyHeader header;
  header.data_offset = static_cast<std::int64_t>(length_offset + length_bytes + length);
  read_type(name, dictionary.at("descr"), header);
  set_shape(name, read_shape(name, dictionary.at("shape")), header);
  const std::string_view order = dictionary.at("fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) throw damaged(name);
  header.fortran_order = order.starts_with("True") && header.columns > 1;
  return header;
}

std::string format_npy_header(const NpyHeader& header) {
  constexpr std::size_t dictionary_bytes = 118;  // which puts the data at byte 128, as NumPy does
  const std::string dictionary =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{}), }}", header.kind,
                  header.item_bytes, header.rows, header.is_vector ? "" : fmt::format(" {}", header.columns));
  return fmt::format("{}{:c}{:c}{:c}{:c}{:<{}}\n", npy_magic, 1, 0, dictionary_bytes, 0, dictionary,
                     dictionary_bytes - 1);
}

}  // namespace rankwise
