// Matrix Market files (Boisvert, Pozo and Remington, "The Matrix Market exchange formats: initial design",
// 1996), with real, integer or pattern entries, as coordinates or as an array.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace rankwise {

bool is_matrix_market(std::string_view head);

/// Counted from 0.
struct MatrixEntry {
  std::int64_t row;
  std::int64_t column;
  double value;
};

/// Reads a file from pieces of its text, and gives each entry of the matrix: both, where symmetry stores one
/// for two. Its members throw `bad_input`.
class MatrixMarketParser {
 public:
  using Sink = std::function<void(const MatrixEntry&)>;

  explicit MatrixMarketParser(std::string name) : name_(std::move(name)) {}

  /// Takes whole lines from the front of `text`, and stops after the one with the sizes. Returns whether it
  /// has come.
  bool parse_header(std::string_view& text);
  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return columns_; }

  /// Takes all whole lines.
  void parse_entries(std::string_view& text, const Sink& sink);
  void finish() const;

 private:
  enum class Symmetry { general, symmetric, skew };

  bool next_line(std::string_view& text, std::string_view& line);
  void parse_banner(std::string_view line);
  void parse_sizes(std::string_view line);
  MatrixEntry parse_entry(std::string_view line);
  std::int64_t take_count(std::string_view& line, std::int64_t least, std::int64_t most,
                          std::string_view what) const;
  std::int64_t first_stored_row(std::int64_t column) const;
  [[noreturn]] void fail(const std::string& problem) const;

  std::string name_;
  std::int64_t line_ = 0;
  bool is_array_ = false;
  bool is_pattern_ = false;
  Symmetry symmetry_ = Symmetry::general;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t declared_ = 0;
  std::int64_t seen_ = 0;
  MatrixEntry next_{};  ///< where an array's next value goes
  int sides_ = 0;       ///< the triangles in which entries have come, as two bits
};

}  // namespace rankwise
