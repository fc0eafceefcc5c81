// One column of a table, dealt to the ranks in the portions that an algorithm asks for. So its blocks can be
// fixed by row number, however the file's bytes fell to the ranks.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/spool.hpp"
#include "io/table/reader.hpp"
#include "io/table/row_queue.hpp"

namespace rankwise {

struct ColumnSource {
  std::string path;
  std::vector<std::string> columns;  ///< at most one; by default the table's only column of numbers
  TableOptions table;
};

/// Members are collective unless const, and errors are agreed.
class NumberStream {
 public:
  /// Under a modulus the values are residues. Otherwise they are as written, fractions and wide integers too.
  NumberStream(const Communicator& comm, Job& job, const ColumnSource& source,
               std::optional<std::uint64_t> modulus);

  const Schema& schema() const { return reader_.schema(); }

  /// The number of rows, once the table has been read to its end or if its format says so.
  std::optional<std::int64_t> known_rows() const;

  bool starts_with_decimals() const { return starts_with_decimals_; }

  enum class Kind { integers, fractions, decimals };

  /// The widest kind among the first `rows` rows. It may have to read them all, which then wait in a spool.
  /// Call it before `prepare`.
  Kind look_ahead(std::int64_t rows = INT64_MAX);

  /// Reads until `wanted` rows wait or the table ends, and returns how many of them there are.
  std::int64_t prepare(std::int64_t wanted);

  /// Removes `count` prepared rows, and returns this rank's `block_range` of them, in whole blocks.
  NumberColumn take(std::int64_t count, std::int64_t block = 1);

  /// Removes `count` prepared rows, and returns all of them on every rank.
  NumberColumn take_everywhere(std::int64_t count);

 private:
  struct Round {
    RowQueue<NumberColumn>::Piece own;
    std::int64_t end_row = 0;

    auto fields() { return std::tie(own, end_row); }
  };

  bool read_round(Round& round);

  const Communicator& comm_;
  TableReader reader_;
  std::optional<std::uint64_t> modulus_;
  bool may_skip_rows_;
  bool starts_with_decimals_ = false;
  bool ended_ = false;
  Batch batch_;
  Spool spool_;
  std::size_t next_spooled_ = 0;
  RowQueue<NumberColumn> waiting_;
  std::int64_t rows_read_ = 0;
  std::int64_t rows_prepared_ = 0;
  std::int64_t rows_taken_ = 0;
};

}  // namespace rankwise
