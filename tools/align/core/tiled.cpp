// One pair by tiles. A long pair is computed only where an alignment could still meet a threshold. A
// threshold that proves too high is lowered (Ukkonen, "Algorithms for approximate string matching", 1985),
// and how far the failed pass came says by how much.
#include "align/core/tiled.hpp"

#include <cmath>

#include "align/core/batch.hpp"
#include "align/core/strip_pass.hpp"
#include "align/core/traceback.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::align {
namespace {

void align_as_one_tile(const Model& model, Pair pair, Detail detail, TileMemory& memory, Alignment& result) {
  set_to_top_row(model, {0, pair.columns()}, memory.top);
  set_to_left_column(model, {0, pair.rows()}, memory.left);
  TileTrace& trace = memory.traces[0];
  const TileResult& tile = memory.result;
  fill_tile(model, {pair, memory.top, memory.left}, memory.scratch, memory.result,
            detail == Detail::traceback ? &trace : nullptr);

  End end = best_border_end(model, pair);
  if (model.local()) {
    end.improve(tile.peak);
  } else if (model.frees_target_ends()) {
    improve_along_row(tile.bottom, {pair.rows(), 0}, end);
    if (model.frees_query_ends()) improve_along_column(tile.right, {0, pair.columns()}, end);
  } else {
    end = {tile.bottom.last_score(), {pair.rows(), pair.columns()}};
  }
  finish(model, pair, end, detail, trace, result);
}

/// The tiles for a pass that allows a loss of `loss` against a perfect alignment.
Pass plan_pass(const Model& model, Pair pair, Detail detail, int ranks, double loss,
               const TileLimits& limits) {
  const auto rows = static_cast<double>(pair.rows());
  const auto columns = static_cast<double>(pair.columns());
  const double widest =
      std::min(columns, 2 * loss / static_cast<double>(model.straying_cost()) + std::abs(columns - rows));
  const double band = widest < columns ? widest / 2 : columns;

  // A strip is wider than the band by its own height, and each of its columns has a fixed cost of some rows.
  const double lanes = batch_lanes(1);
  const bool gathers = model.scoring.matrix && !model.local();  // whose profile has to stay in the cache
  const bool dense = model.on_bits() || model.local();
  const double granule = lanes * (gathers ? 16 : dense ? 8 : 2);
  const double column_cost = lanes * (dense ? 12 : 3);
  double height = std::min(std::sqrt(band * column_cost), gathers ? granule : 4096.0);
  double width = detail == Detail::traceback ? 1024 : model.local() ? 4096 : 8192;
  if (ranks > 1) {
    // Each strip lags a few tiles behind the one above, and all ranks must fit side by side in the band.
    height = std::min({height, band / (6 * ranks), rows / (8 * ranks)});
    width = std::clamp(band / (8 * ranks), 512.0, width);
  }
  const auto shortest =
      detail == Detail::traceback ? static_cast<double>(shortest_saved_side(model, rows * widest)) : 0;
  height = std::max({height, shortest, 256.0});
  const double strips = std::ceil(rows / height);
  height = granule * std::ceil(rows / strips / granule);

  const std::int64_t longest = std::min(limits.longest_side, longest_tile_side(model));
  const std::int64_t tallest =
      model.local() ? std::max<std::int64_t>(longest / tile_row_multiple, 1) * tile_row_multiple : longest;
  return {.tile_rows = std::min<std::int64_t>(std::llround(height), tallest),
          .tile_columns = std::min<std::int64_t>(std::llround(std::max(width, shortest)), longest)};
}

/// Chooses the loss that each pass allows.
class LossSchedule {
 public:
  LossSchedule(const Model& model, Pair pair, const TileLimits& limits)
      : perfect_(model.best_gain(pair.rows(), pair.columns())),
        rows_(static_cast<double>(model.frees_query_ends() ? std::min(pair.rows(), pair.columns())
                                                           : pair.rows())),
        edit_cost_(model.best_substitution - model.worst_substitution + model.scoring.gap_open + 1),
        loss_(limits.first_band * model.straying_cost() / 2 + 1) {
    if (std::min(pair.rows(), pair.columns()) < limits.prune_from) loss_ = perfect_ - End::unreached - 1;
  }

  Score loss() const { return loss_; }
  Score threshold() const { return perfect_ - loss_; }

  /// A pass costs about the square of its loss, so an eighth of the expected loss is a cheap probe, and a
  /// fair sample from which to aim the last pass.
  void learn_from(const PassResult& failed) {
    const auto allowed = static_cast<double>(loss_);
    double next = 1.5 * allowed;
    if (failed.last_row > 0) {
      const auto row = static_cast<double>(failed.last_row);
      const auto lost = static_cast<double>(perfect_ - failed.last_hope);
      const double lost_since = std::max(lost - lost_before_, 1.0);
      const double rate = lost_since / std::max(row - row_before_, 1.0);
      const double caution = 1.03 + 2 * std::sqrt(edit_cost_ / lost_since);
      const double expected = lost + caution * rate * std::max(rows_ - row, 0.0);
      next = expected <= 10 * allowed ? std::max(expected, 1.25 * allowed)
                                      : std::clamp(expected / 8, 2 * allowed, 4 * allowed);
      std::tie(row_before_, lost_before_) = std::tie(row, lost);
    }
    // Any alignment that was found gives a threshold that cannot fail.
    loss_ = std::min<Score>(std::llround(next) + 1, perfect_ - failed.end.score);
  }

 private:
  Score perfect_;
  double rows_;
  double edit_cost_;
  Score loss_;
  double row_before_ = 0;
  double lost_before_ = 0;
};

}  // namespace

void align_by_tiles(const Communicator& comm, Job& job, const Model& model, Pair pair, Detail detail,
                    TileMemory& memory, Alignment& result, const TileLimits& limits) {
  const bool fits_one_tile =
      pair.rows() * pair.columns() <= limits.whole_cells &&
      std::max(pair.rows(), pair.columns()) <= std::min<std::int64_t>(longest_tile_side(model), 1 << 14);
  if (comm.size() == 1 && fits_one_tile) return align_as_one_tile(model, pair, detail, memory, result);

  const bool traces = detail == Detail::traceback;
  SavedTiles saved(comm, model, pair, memory, limits.piece_side);
  End end;
  for (LossSchedule schedule(model, pair, limits);;) {
    Pass pass = plan_pass(model, pair, detail, comm.size(), static_cast<double>(schedule.loss()), limits);
    pass.threshold = schedule.threshold();
    broadcast(comm, pass);  // unlike processors plan unlike tiles
    const PassResult outcome = run_pass(comm, job, model, pair, pass, memory, traces ? &saved : nullptr);
    end = outcome.end;
    if (end.score >= pass.threshold) break;
    schedule.learn_from(outcome);
    saved.clear();
  }
  if (traces) saved.publish();
  if (traces && model.local()) end = saved.locate_peak(end.score);
  finish(model, pair, end, detail, saved, result);
}

}  // namespace rankwise::align
