// Writes the nodes or the elements of a mesh in order, a few patches at a time. Each rank formats what it
// holds, on all its threads.
#pragma once

#include <functional>

#include "io/number_format.hpp"
#include "io/output.hpp"
#include "refine/output/numbering.hpp"

namespace rankwise::refine {

/// Appends to a buffer that is known to have room.
struct Pen {
  char* at;

  Pen& operator<<(char letter) {
    *at++ = letter;
    return *this;
  }
  Pen& operator<<(std::string_view text) {
    at = std::ranges::copy(text, at).out;
    return *this;
  }
  Pen& operator<<(double value) {
    at = write_number(at, value);
    return *this;
  }
  Pen& operator<<(std::int64_t value) {
    at = write_number(at, value);
    return *this;
  }
  Pen& operator<<(std::int32_t value) { return *this << std::int64_t{value}; }

  template <class T>
  void raw(T value) {
    std::memcpy(at, &value, sizeof value);
    at += sizeof value;
  }
};

/// Members are collective unless const.
class Printer {
 public:
  Printer(const Team& team, const Input& input, const Result& result, const Listing& listing);

  const Input& input() const { return input_; }
  const Survey& survey() const { return result_.survey; }
  const Numbering& numbering() const { return numbering_; }
  const Team& team() const { return team_; }

  /// Rank 0's.
  void text(OrderedOutput& output, std::string_view text) const {
    output.write(team_.comm.is_root() ? text : "");
  }

  /// `format(pen, nodes, k)` writes one node in at most so many `numbers`, with a few letters beside each.
  template <class Format>
  void nodes(OrderedOutput& output, std::size_t numbers, Format format) {
    print_nodes(output, [&](const Nodes& nodes, Buffer<char>& text) {
      fill(text, nodes, nodes.points.size(), numbers, format);
    });
  }

  /// Likewise `format(pen, run, k)`.
  template <class Format>
  void elements(OrderedOutput& output, Kind kind, std::size_t numbers, Format format) {
    print_elements(output, kind,
                   [&](const Run& run, Buffer<char>& text) { fill(text, run, run.size(), numbers, format); });
  }

 private:
  static void fill(Buffer<char>& text, const auto& items, std::size_t count, std::size_t numbers,
                   auto format) {
    constexpr std::size_t bytes_for_number = 32;
    if (const std::size_t room = count * numbers * bytes_for_number + number_room; room > text.capacity()) {
      text = Buffer<char>(room + room / 2);
    } else {
      text.resize(room);
    }
    Pen pen{text.data()};
    for (std::size_t k = 0; k < count; ++k) format(pen, items, k);
    text.resize(pen.at - text.data());
  }

  void print_nodes(OrderedOutput& output, const std::function<void(const Nodes&, Buffer<char>&)>& format);
  void print_elements(OrderedOutput& output, Kind kind,
                      const std::function<void(const Run&, Buffer<char>&)>& format);

  /// `format(part, text)` is called on the rank that `owners` names.
  void print_parts(OrderedOutput& output, std::span<const int> owners,
                   const std::function<void(std::size_t, Buffer<char>&)>& format);

  const Team& team_;
  const Input& input_;
  const Result& result_;
  Numbering numbering_;
  std::vector<Index> block_firsts_;
  std::vector<int> block_owners_;
  std::vector<int> patch_owners_;
  std::vector<Buffer<char>> texts_;
  std::vector<Buffer<char>> texts_in_writing_;
};

}  // namespace rankwise::refine
