// Tables in rounds: in each, every rank gets the next rows in rank order. Memory does not grow with the
// input.
//
//   TableReader reader(comm, job, path, options);
//   reader.select({.numbers = reader.schema().choose(names, {}, job)});
//   for (Batch batch; reader.read(batch);) ...
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/table/source.hpp"

namespace rankwise {

/// Opening and reading are collective. Errors are agreed, and name the input's first bad line at any rank
/// count.
class TableReader {
 public:
  /// Opens text, gzip, .npy or Matrix Market, whatever its name. `chunk_bytes` is each rank's share of a
  /// round; 0 chooses it.
  TableReader(const Communicator& comm, Job& job, const std::string& path, const TableOptions& options,
              std::size_t chunk_bytes = 0);

  /// The same, for an input whose first bytes the tool has had to see.
  TableReader(const Communicator& comm, Job& job, SharedInput input, const TableOptions& options,
              std::size_t chunk_bytes = 0);

  /// An empty input has no columns.
  const Schema& schema() const { return source_->schema(); }

  /// Call it once, before reading. A number column may be listed twice, and be among the texts too.
  void select(Selection selection);

  /// Replaces `batch` with this rank's rows of the next round, perhaps none, or returns false on all ranks.
  /// A round ends at a bad line, which the next call throws, so that a tool can fault an earlier row first.
  bool read(Batch& batch);

  /// Throws now what the next `read` would.
  void throw_if_faulty() const;

  /// Whether a selected column has been float64 in any row so far, on any rank.
  bool is_real(std::size_t slot) const { return is_real_[first_use_[slot]]; }

 private:
  void clear(Batch& batch) const;
  void note_skipped(std::int64_t count, std::string_view what, std::string_view why);
  bool accept(const ChunkReport& report, Batch* own);
  void copy_repeated_columns(Batch& batch) const;

  const Communicator& comm_;
  Job& job_;
  SharedInput input_;
  std::unique_ptr<TableSource> source_;
  bool skip_missing_;
  bool as_float_;
  std::size_t chunk_bytes_;

  Selection distinct_;                  ///< the selection with each column once
  std::vector<std::size_t> first_use_;  ///< for each selected number, its place in `distinct_`
  std::vector<bool> is_real_;

  std::int64_t position_ = 0;
  std::int64_t line_ = 1;
  std::int64_t skipped_rows_ = 0;
  std::int64_t comments_ = 0;
  bool ended_ = false;
  std::optional<Error> fault_;
};

}  // namespace rankwise
