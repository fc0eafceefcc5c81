// Matrix Market files (Boisvert, Pozo and Remington, "The Matrix Market exchange formats: initial design",
// 1996), with real, complex, integer or pattern entries, as coordinates or as an array.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace rankwise {

bool is_matrix_market(std::string_view head);

/// Counted from 0.
struct MatrixEntry {
  std::int32_t row;
  std::int32_t column;
  std::complex<double> value;
};

enum class Symmetry { general, symmetric, hermitian, skew };

struct MatrixShape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool is_complex = false;
  Symmetry symmetry = Symmetry::general;

  bool is_stored_once(const MatrixEntry& entry) const {
    return symmetry != Symmetry::general && entry.row != entry.column;
  }

  /// The entry across the diagonal from one that `is_stored_once`.
  MatrixEntry mirror(const MatrixEntry& entry) const {
    const std::complex<double> value = symmetry == Symmetry::hermitian ? std::conj(entry.value) : entry.value;
    return {entry.column, entry.row, symmetry == Symmetry::skew ? -value : value};
  }
};

/// Reads a file from pieces of its text, and gives each entry that it stores. Its members throw `bad_input`.
class MatrixMarketParser {
 public:
  using Sink = std::function<void(const MatrixEntry&)>;

  explicit MatrixMarketParser(std::string name) : name_(std::move(name)) {}

  /// Takes whole lines from the front of `text`, and stops after the one with the sizes. Returns whether it
  /// has come.
  bool parse_header(std::string_view& text);
  const MatrixShape& shape() const { return shape_; }

  /// Takes all whole lines.
  void parse_entries(std::string_view& text, const Sink& sink);
  void finish() const;

 private:
  bool next_line(std::string_view& text, std::string_view& line);
  void parse_banner(std::string_view line);
  void parse_sizes(std::string_view line);
  MatrixEntry parse_entry(std::string_view line);
  std::int64_t take_count(std::string_view& line, std::int64_t least, std::int64_t most,
                          std::string_view what) const;
  double take_value(std::string_view& line, std::int64_t row) const;
  std::int32_t first_stored_row(std::int32_t column) const;
  [[noreturn]] void fail(const std::string& problem) const;

  std::string name_;
  std::int64_t line_ = 0;
  bool is_array_ = false;
  bool is_pattern_ = false;
  MatrixShape shape_;
  std::int64_t declared_ = 0;
  std::int64_t seen_ = 0;
  MatrixEntry next_{};  ///< where an array's next value goes
  int sides_ = 0;       ///< the triangles in which entries have come, as two bits
};

}  // namespace rankwise
