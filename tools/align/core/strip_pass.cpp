// One pass down a long pair's matrix, in strips of rows that the ranks take in turn. A strip is a row of
// tiles, and each tile's bottom border goes to the next rank at once, so the strips overlap in a pipeline.
//
// A cell is alive if its score plus the most that can still be gained meets the threshold. A strip starts
// just before the first live cell above it, and ends when nothing alive is left above or beside it (as in
// Groot Koerkamp, "A*PA2: up to 19x faster exact global alignment", 2024).
#include "align/core/strip_pass.hpp"

#include <deque>
#include <ranges>

#include "align/core/traceback.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/messages.hpp"

namespace rankwise::align {
namespace {

/// A tile's bottom border, on its way to the strip below.
struct Segment {
  std::int64_t column = 0;
  PackedBorder border;
  bool last = false;
  int ranks_to_stop = 0;  ///< instead of a border: the pass is over, and so many ranks have yet to hear

  auto fields() { return std::tie(column, border, last, ranks_to_stop); }
};

/// Carries segments from each rank to the next.
class Ring {
 public:
  explicit Ring(const Communicator& comm) : comm_(comm), outbox_(comm) {}

  void send(Segment segment) {
    if (comm_.size() > 1) return outbox_.post((comm_.rank() + 1) % comm_.size(), segment);
    own_.push_back(std::move(segment));
  }

  Segment receive() {
    if (comm_.size() > 1)
      return rankwise::receive<Segment>(comm_, (comm_.rank() + comm_.size() - 1) % comm_.size());
    Segment segment = std::move(own_.front());
    own_.pop_front();
    return segment;
  }

 private:
  const Communicator& comm_;
  Outbox outbox_;
  std::deque<Segment> own_;
};

class StripPass {
 public:
  StripPass(const Communicator& comm, const Model& model, Pair pair, const Pass& pass, TileMemory& memory,
            SavedTiles* saved)
      : comm_(comm), model_(model), pair_(pair), pass_(pass), memory_(memory), saved_(saved), ring_(comm) {}

  PassResult run(Job& job) {
    result_.end = best_border_end(model_, pair_);
    for (std::int64_t row = comm_.rank() * pass_.tile_rows; row < pair_.rows();
         row += comm_.size() * pass_.tile_rows) {
      rows_ = {row, std::min(row + pass_.tile_rows, pair_.rows())};
      if (!(row == 0 ? start_at_top() : start_below())) break;
      fill_strip();
      job.progress(static_cast<double>(rows_.end), static_cast<double>(pair_.rows()), "rows");
    }
    return result_;
  }

 private:
  /// The most that an alignment through the cell can score.
  Score hope(Cell cell, Score score) const {
    return score + model_.best_gain(pair_.rows() - cell.row, pair_.columns() - cell.column);
  }
  bool alive(Cell cell, Score score) const { return hope(cell, score) >= pass_.threshold; }

  /// Hope never rises along row 0.
  bool start_at_top() {
    const auto is_alive = [&](std::int64_t column) {
      return alive({0, column}, model_.border_score({0, column}));
    };
    const auto columns = std::views::iota(std::int64_t{1}, pair_.columns() + 1);
    last_alive_ =
        static_cast<std::int64_t>(std::ranges::partition_point(columns, is_alive) - columns.begin());
    column_ = 0;
    above_complete_ = true;
    set_to_left_column(model_, rows_, memory_.left);
    return true;
  }

  /// Waits for the first live cell above the strip. If there is none, stops the pass and returns false.
  bool start_below() {
    above_.edges.clear();
    above_complete_ = false;
    last_alive_ = -1;
    int credit = model_.scoring.gap_open;  // the row starts at the foot of a gap
    Score best_hope = End::unreached;
    while (last_alive_ < 0) {
      if (above_complete_) {
        result_.last_row = rows_.begin;
        result_.last_hope = best_hope;
        return stop_ranks(comm_.size() - 1);
      }
      if (const int ranks_to_stop = receive_above(); ranks_to_stop > 0) return stop_ranks(ranks_to_stop - 1);
      drop_dead_cells(credit, best_hope);
    }
    if (column_ == 0) {
      set_to_left_column(model_, rows_, memory_.left);
    } else {
      memory_.left.origin = above_.origin;
      memory_.left.edges.clear();
      append_gap(model_, rows_.size(), credit, memory_.left);
    }
    return true;
  }

  bool stop_ranks(int count) {
    if (count > 0 && rows_.end < pair_.rows()) ring_.send({.border = {}, .ranks_to_stop = count});
    return false;
  }

  /// Appends the next segment to the row above, and notes its last live cell. Returns its `ranks_to_stop`.
  int receive_above() {
    const Segment segment = ring_.receive();
    if (segment.ranks_to_stop > 0) return segment.ranks_to_stop;
    Border& received = memory_.top;
    unpack_border(model_, segment.border, received);
    if (above_.edges.empty()) {
      column_ = segment.column;
      above_.origin = received.origin;
    }
    above_.edges.insert(above_.edges.end(), received.edges.begin(), received.edges.end());
    above_complete_ = segment.last;

    Score score = received.last_score();
    std::int64_t k = received.size();
    for (; k > 0 && !alive({rows_.begin, segment.column + k}, score); --k)
      score -= received.edges[k - 1].step;
    if (alive({rows_.begin, segment.column + k}, score)) last_alive_ = segment.column + k;
    return 0;
  }

  /// Moves the strip's corner to the cell before the first live one, or past all that have arrived.
  void drop_dead_cells(int& credit, Score& best_hope) {
    Score score = above_.origin;
    if (alive({rows_.begin, column_}, score)) return;
    std::int64_t count = 0;
    for (; count < above_.size(); ++count) {
      const Score next_hope = hope({rows_.begin, column_ + count + 1}, score + above_.edges[count].step);
      if (next_hope >= pass_.threshold) break;
      score += above_.edges[count].step;
      best_hope = std::max(best_hope, next_hope);
    }
    if (count > 0) credit = above_.edges[count - 1].credit;
    above_.origin = score;
    above_.edges.erase(above_.edges.begin(), above_.edges.begin() + count);
    column_ += count;
  }

  /// Sets the next tile's top border. `least_width` applies once the live cells above have been passed.
  void take_top(std::int64_t least_width) {
    while (!above_complete_ && above_.size() < pass_.tile_columns) receive_above();
    // Live cells drift right with the diagonal, and a little beyond it.
    const std::int64_t expected_end = last_alive_ + rows_.size() + rows_.size() / 16;
    const std::int64_t wanted =
        above_complete_ ? std::max(expected_end - column_, least_width) : pass_.tile_columns;
    const std::int64_t width = std::min({wanted, pass_.tile_columns, pair_.columns() - column_});
    Border& top = memory_.top;
    if (rows_.begin == 0) return set_to_top_row(model_, {column_, column_ + width}, top);

    const std::int64_t known = std::min(width, above_.size());
    top.origin = memory_.left.origin;
    top.edges.assign(above_.edges.begin(), above_.edges.begin() + known);
    above_.edges.erase(above_.edges.begin(), above_.edges.begin() + known);
    append_gap(model_, width - known, gap_started_ ? model_.scoring.gap_open : 0, top);
    gap_started_ = width > known;
  }

  bool any_alive_on_right() const {
    const Border& right = memory_.result.right;
    Score score = right.last_score();
    for (std::int64_t k = right.size(); k >= 0; --k) {
      if (alive({rows_.begin + k, column_}, score)) return true;
      if (k > 0) score -= right.edges[k - 1].step;
    }
    return false;
  }

  void fill_strip() {
    TileResult& tile = memory_.result;
    gap_started_ = false;
    std::int64_t least_width = rows_.size() / 4 + 1;
    for (bool last = false; !last; std::swap(memory_.left, tile.right)) {
      take_top(least_width);
      const Range columns{column_, column_ + memory_.top.size()};
      fill_tile(model_, {pair_.part(rows_, columns), memory_.top, memory_.left}, memory_.scratch, tile);
      if (saved_ != nullptr)
        saved_->save({rows_.begin, columns.begin}, memory_.top, memory_.left, tile.peak.score);
      column_ = columns.end;
      const bool passed_above = above_complete_ && column_ > last_alive_;
      last = column_ == pair_.columns() || (passed_above && !any_alive_on_right());
      if (passed_above) least_width = std::min(2 * least_width, pass_.tile_columns);
      if (rows_.end < pair_.rows()) ring_.send({columns.begin, pack_border(model_, tile.bottom), last});
      note_ends(columns);
    }
  }

  void note_ends(Range columns) {
    const TileResult& tile = memory_.result;
    End& end = result_.end;
    if (model_.local()) return end.improve({tile.peak.score, {}});
    if (model_.frees_query_ends() && columns.end == pair_.columns())
      improve_along_column(tile.right, {rows_.begin, columns.end}, end);
    if (rows_.end < pair_.rows()) return;
    if (model_.frees_target_ends()) return improve_along_row(tile.bottom, {rows_.end, columns.begin}, end);
    const Score rest = model_.scoring.gap_cost(pair_.columns() - columns.end);
    end.improve({tile.bottom.last_score() - rest, {pair_.rows(), pair_.columns()}});
  }

  const Communicator& comm_;
  const Model& model_;
  Pair pair_;
  Pass pass_;
  TileMemory& memory_;
  SavedTiles* saved_;
  Ring ring_;
  PassResult result_;

  // The current strip.
  Range rows_;
  std::int64_t column_ = 0;  ///< of the next tile's corner
  Border above_;             ///< what has arrived of the row above, from that corner on
  bool above_complete_ = false;
  std::int64_t last_alive_ = 0;  ///< in the row above
  bool gap_started_ = false;     ///< whether the top border has run past the row above
};

}  // namespace

PassResult run_pass(const Communicator& comm, Job& job, const Model& model, Pair pair, const Pass& pass,
                    TileMemory& memory, SavedTiles* saved) {
  PassResult all;
  for (const PassResult& part :
       all_gather(comm, StripPass(comm, model, pair, pass, memory, saved).run(job))) {
    all.end.improve(part.end);
    if (part.last_row > 0) std::tie(all.last_row, all.last_hope) = std::tie(part.last_row, part.last_hope);
  }
  return all;
}

}  // namespace rankwise::align
