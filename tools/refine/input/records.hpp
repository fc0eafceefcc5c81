// Triangle's files are lines of numbers, with comments after #. What a line means depends on how many come
// before it, so all ranks and threads first turn their shares into numbers, and then count.
#pragma once

#include "io/shared_input.hpp"
#include "refine/team.hpp"

namespace rankwise::refine {

/// The lines of a piece of text that are not empty.
struct Records {
  Buffer<double> values;
  Buffer<Index> ends;   ///< of each record's values
  Buffer<Index> lines;  ///< of each record, within the piece
  std::string fault;    ///< of the last record, at which parsing stopped
  std::int64_t line_count = 0;
  std::int64_t first_line = 0;
  std::int64_t first = 0;  ///< the number of records before these

  std::int64_t end() const { return first + std::ssize(ends); }
  auto fields() { return std::tie(values, ends, lines, fault, line_count, first_line, first); }
};

/// Members throw `bad_input` that names the line.
class Row {
 public:
  Row(const std::string& file, const Records& records, std::int64_t number)
      : file_(file), line_(records.first_line + records.lines[number - records.first]) {
    const auto k = static_cast<std::size_t>(number - records.first);
    values_ = {records.values.data() + (k > 0 ? records.ends[k - 1] : 0),
               records.values.data() + records.ends[k]};
    if (!records.fault.empty() && number + 1 == records.end()) fail(records.fault);
  }

  std::size_t size() const { return values_.size(); }

  /// Numbers that are left off count as 0.
  double operator[](std::size_t k) const { return k < size() ? values_[k] : 0; }

  std::int64_t whole(std::size_t k, std::int64_t least, std::int64_t most, std::string_view what) const {
    const double value = (*this)[k];
    if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most) &&
          value == static_cast<double>(static_cast<std::int64_t>(value))))
      fail_as_whole(value, least, most, what);
    return static_cast<std::int64_t>(value);
  }

  /// `layout` shows what such a line holds.
  void need(std::size_t least, std::size_t most, std::string_view layout) const {
    if (size() < least || size() > most) fail_in_size(layout);
  }

  Point point(std::size_t k) const;
  std::int32_t marker(std::size_t k) const {
    return static_cast<std::int32_t>(whole(k, -INT32_MAX, INT32_MAX, "the marker"));
  }

  [[noreturn]] void fail(std::string_view message) const;

 private:
  [[noreturn]] void fail_as_whole(double value, std::int64_t least, std::int64_t most,
                                  std::string_view what) const;
  [[noreturn]] void fail_in_size(std::string_view layout) const;

  const std::string& file_;
  std::int64_t line_;
  std::span<const double> values_;
};

/// Members are collective.
class RecordReader {
 public:
  RecordReader(const Team& team, SharedInput& input);

  /// Gives this rank a piece for each thread, or returns false. Ranks and threads hold a round's text in
  /// order.
  bool read(std::vector<Records>& pieces);

  std::int64_t records_read() const { return records_; }

 private:
  const Team& team_;
  SharedInput& input_;
  Buffer<char> text_;
  std::int64_t offset_ = 0;
  std::int64_t records_ = 0;
  std::int64_t lines_ = 1;
};

/// Rows one after another, on one rank.
class Cursor {
 public:
  /// The pieces, in any order, hold all records from `first` on.
  Cursor(std::string file, std::vector<Records> pieces, std::int64_t first);

  bool at_end() const { return pieces_.empty() || next_ >= pieces_.back().end(); }

  /// `what` is for the error if there is none.
  Row take(std::string_view what);

  /// An error unless `at_end`.
  void finish(std::string_view last);

 private:
  std::string file_;
  std::vector<Records> pieces_;
  std::size_t piece_ = 0;
  std::int64_t next_;
};

/// Collective. Rank 0 gets the whole file.
Cursor read_on_root(const Team& team, SharedInput& input);

/// The first record of some text.
std::vector<double> first_record(std::string text);

}  // namespace rankwise::refine
