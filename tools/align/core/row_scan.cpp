// Alignment row by row on the library's scan (Aluru, Futamura and Mehrotra, "Parallel biological sequence
// comparison using prefix computations", 2003). Each rank has a block of columns.
//
// Let A(j) be a cell's best score without a final deletion, which needs only the row above. The best deletion
// into column j scores the maximum over k < j of A(k) + k * extend, less open + j * extend: a prefix maximum.
// Every row waits for a scan, so this shows the method and is much slower than the tiles.
#include "align/core/row_scan.hpp"

#include "align/core/traceback.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/scan.hpp"

namespace rankwise::align {
namespace {

/// What the columns to the right need of a run of columns. The last A saves a second message, for the
/// diagonal.
struct RowPrefix {
  struct Value {
    Score highest = End::unreached;  ///< of A(k) + k * extend
    Score last = End::unreached;     ///< A in the last column, if there is any
  };

  Value identity() const { return {}; }
  Value operator()(const Value& left, const Value& right) const {
    return {std::max(left.highest, right.highest), right.last == End::unreached ? left.last : right.last};
  }
};

class RowScan {
 public:
  RowScan(const Communicator& comm, const Model& model, Pair pair, std::int64_t side, SavedTiles* saved)
      : comm_(comm),
        model_(model),
        pair_(pair),
        open_(model.scoring.gap_open),
        extend_(model.scoring.gap_extend),
        block_(block_range(pair.columns(), comm.size(), comm.rank())),
        side_(side),
        saved_(saved),
        best_(block_.size() + 1),
        insertion_(block_.size() + 1, End::unreached),
        deletion_(block_.size() + 1) {
    for (std::int64_t k = 0; k <= block_.size(); ++k) best_[k] = model.border_score({0, block_.begin + k});
  }

  /// The best end in this rank's columns.
  End run(Job& job) {
    End end = best_border_end(model_, pair_);
    for (std::int64_t row = 1; row <= pair_.rows(); ++row) {
      if (saved_ != nullptr && (row - 1) % side_ == 0) start_tiles();
      add_deletions(exclusive_scan(comm_, advance_without_deletions(row), RowPrefix()), row);
      if (saved_ != nullptr) extend_tiles(row);
      note_ends(row, end);
      job.progress(static_cast<double>(row), static_cast<double>(pair_.rows()), "rows");
    }
    return end;
  }

 private:
  struct OpenTile {
    std::int64_t first = 0;  ///< its corner's place in the block
    Border top;
    Border left;
    Score foot = 0;  ///< the score at the end of `left`
  };

  RowPrefix::Value column_zero(std::int64_t row) const {
    const Score score = model_.border_score({row, 0});
    return {score, score};
  }

  RowPrefix::Value advance_without_deletions(std::int64_t row) {
    const Score floor = model_.local() ? 0 : End::unreached;
    RowPrefix::Value total = comm_.is_root() ? column_zero(row) : RowPrefix::Value();
    Score diagonal = best_[0];
    for (std::int64_t k = 1; k <= block_.size(); ++k) {
      const std::int64_t column = block_.begin + k;
      const Score substituted =
          diagonal + model_.scoring.substitution(pair_.query[row - 1], pair_.target[column - 1]);
      insertion_[k] = std::max(insertion_[k], best_[k] - open_) - extend_;
      diagonal = std::exchange(best_[k], std::max({substituted, insertion_[k], floor}));
      total = {std::max(total.highest, best_[k] + column * extend_), best_[k]};
    }
    return total;
  }

  void add_deletions(RowPrefix::Value before, std::int64_t row) {
    if (comm_.is_root()) before = column_zero(row);
    best_[0] = before.last;
    Score highest = before.highest;
    for (std::int64_t k = 0; k <= block_.size(); ++k) {
      const Score offset = (block_.begin + k) * extend_;
      highest = std::max(highest, best_[k] + offset);
      deletion_[k] = highest - offset - open_;
      best_[k] = std::max(best_[k], deletion_[k]);
    }
  }

  void note_ends(std::int64_t row, End& end) const {
    const bool last_row = row == pair_.rows();
    if (model_.local() || (last_row && model_.frees_target_ends())) {
      const auto highest = std::ranges::max_element(best_);
      end.improve({*highest, {row, block_.begin + (highest - best_.begin())}});
    }
    if (block_.end == pair_.columns() && (last_row || model_.frees_query_ends()))
      end.improve({best_.back(), {row, block_.end}});
  }

  Edge edge_at(std::int64_t k, Score before, Score gap) const {
    return {static_cast<std::int32_t>(best_[k] - before),
            static_cast<std::int32_t>(std::max<Score>(0, gap - best_[k] + open_))};
  }

  void start_tiles() {
    tiles_.clear();
    for (std::int64_t k = 0; k < block_.size(); ++k) {
      if (k % side_ == 0) tiles_.push_back({k, {best_[k], {}}, {best_[k], {}}, best_[k]});
      tiles_.back().top.edges.push_back(edge_at(k + 1, best_[k], insertion_[k + 1]));
    }
  }

  void extend_tiles(std::int64_t row) {
    for (OpenTile& tile : tiles_) {
      tile.left.edges.push_back(
          edge_at(tile.first, std::exchange(tile.foot, best_[tile.first]), deletion_[tile.first]));
      if (row % side_ == 0 || row == pair_.rows())
        saved_->save({row - tile.left.size(), block_.begin + tile.first}, tile.top, tile.left);
    }
  }

  const Communicator& comm_;
  const Model& model_;
  Pair pair_;
  Score open_;
  Score extend_;
  Range block_;
  std::int64_t side_;
  SavedTiles* saved_;
  // The current row, from the column before the block.
  std::vector<Score> best_;
  std::vector<Score> insertion_;
  std::vector<Score> deletion_;
  std::vector<OpenTile> tiles_;
};

}  // namespace

void align_by_row_scan(const Communicator& comm, Job& job, const Model& model, Pair pair, Detail detail,
                       TileMemory& memory, Alignment& result, std::int64_t least_side) {
  const bool traces = detail == Detail::traceback;
  const std::int64_t saved_side =
      shortest_saved_side(model, static_cast<double>(pair.rows() * pair.columns()));
  const std::int64_t side = std::min(std::max(least_side, saved_side), longest_tile_side(model));
  SavedTiles saved(comm, model, pair, memory);
  End end;
  for (const End& part :
       all_gather(comm, RowScan(comm, model, pair, side, traces ? &saved : nullptr).run(job)))
    end.improve(part);
  if (traces) saved.publish();
  finish(model, pair, end, detail, saved, result);
}

}  // namespace rankwise::align
