// What a table holds, and what a tool wants from it. Columns are numbered from 0 here and from 1 for users.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "job/job.hpp"

namespace rankwise {

/// What a user can say about a table. Whatever is not said is worked out from its first lines.
struct TableOptions {
  std::optional<bool> header;
  std::optional<char> separator;  ///< ' ' stands for any run of blanks
  std::optional<char> decimal_mark;
  bool skip_missing = false;
  bool as_float = false;  ///< whether integers are read as float64 too

  // What the tool knows of it.
  bool literals = false;  ///< whether fractions and integers beyond 64 bits count as numbers
  bool complex = false;   ///< whether complex values do; select them as `NumberType::real`
  /// Unless empty, the table may have no numbers at all. It starts with these columns of text, its header is
  /// the row that names them, and the last of them may be left off a row.
  std::vector<std::string> key_names{};
};

struct ColumnInfo {
  enum class Kind {
    text,
    integer,  ///< in the first rows; a decimal may follow
    real,
    empty,  ///< nothing but missing values in the first rows
  };

  std::string name;
  Kind kind = Kind::empty;

  bool holds_numbers() const { return kind == Kind::integer || kind == Kind::real; }
};

struct Schema {
  std::string name;  ///< of the file, for messages
  std::vector<ColumnInfo> columns;
  bool has_header = false;
  bool is_array = false;
  bool is_complex = false;           ///< whether an array is; text shows it only cell by cell
  bool is_vector = false;            ///< one column of text, or a 1-D array
  std::optional<std::int64_t> rows;  ///< if known before reading

  /// "FILE:LINE", or "FILE: row N" for an array.
  std::string place(std::int64_t line) const;

  /// "column 'mass'" or "column 3".
  std::string label(std::size_t column) const;

  /// The column with this header or, failing that, this number from 1. Throws `bad_input`.
  std::size_t find(const std::string& name_or_number) const;

  /// The `named` columns or, if there are none, those of numbers less an index and the `reserved` ones. It
  /// then tells the job's user which were left out.
  std::vector<std::size_t> choose(std::span<const std::string> named, std::span<const std::size_t> reserved,
                                  Job& job) const;
};

enum class NumberType {
  as_written,  ///< integers until the column's first decimal; one that 64 bits cannot hold is an error
  real,
  integer,  ///< 3.0 and 1e5 count, and 2.5 is an error
  residue,  ///< integers of any size, reduced to [0, modulus) and stored as the bits of a uint64
};

/// The columns to read, in the order in which a batch will hold them.
struct Selection {
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> texts;
  std::optional<std::size_t> key;  ///< one of `texts`, in which an empty cell counts as missing
  NumberType type = NumberType::as_written;
  std::uint64_t modulus = 0;
  bool keeps_gaps =
      false;  ///< whether a missing number in text that is skipped leaves its row, with an empty literal

  /// Whether a column is float64 from its first row.
  bool starts_real(const ColumnInfo& column) const {
    return type == NumberType::real ||
           (type == NumberType::as_written && column.kind == ColumnInfo::Kind::real);
  }
};

}  // namespace rankwise
