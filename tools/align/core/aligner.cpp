// The choice of kernel. The wavefront goes first and gives up early on all but near-identical pairs. Short
// pairs then share vector lanes in batches, as do the windows of a long target, and the rest go by tiles.
#include "align/core/aligner.hpp"

#include "align/core/batcher.hpp"
#include "align/core/row_scan.hpp"
#include "align/core/tiled.hpp"
#include "align/core/traceback.hpp"
#include "align/core/wavefront.hpp"
#include "align/core/windows.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::align {
namespace {

struct NoCells {
  static bool reaches(Cell /*cell*/, Score /*score*/) { return false; }
};

/// Spaces out attempts that keep failing. Neighbouring pairs tend to be alike.
class Backoff {
 public:
  bool should_try() {
    if (to_skip_ == 0) return true;
    --to_skip_;
    return false;
  }

  void note(bool succeeded) {
    constexpr int most_failures = 8;
    failures_ = succeeded ? failures_ / 2 : std::min(failures_ + 1, most_failures);
    to_skip_ = succeeded ? 0 : (1 << failures_) / 4;
  }

 private:
  int failures_ = 0;
  int to_skip_ = 0;
};

}  // namespace

class Aligner::Kernels {
 public:
  Kernels(const Scoring& scoring, Mode mode)
      : model_(scoring, mode), costs_(WavefrontCosts::of(model_)), batcher_(model_) {}

  void align(std::span<const Pair> pairs, Detail detail, std::span<Alignment> results) {
    const bool many = pairs.size() >= 8;
    std::vector<std::size_t> windowed;
    items_.clear();
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      if (align_if_empty(pairs[k], detail, results[k])) continue;
      if (suits_windows(model_, pairs[k])) {
        windowed.push_back(k);
      } else if (many && batcher_.accepts(pairs[k])) {
        if (!try_before_batch(pairs[k], detail, results[k])) items_.push_back({pairs[k], &results[k]});
      } else if (try_wavefront(pairs[k], detail, tile_rival(1), results[k]) == WavefrontOutcome::gave_up) {
        align_alone(pairs[k], detail, results[k]);
      }
    }
    batcher_.align(items_, detail);
    for (const BatchItem& item : items_) {
      item.solved ? void(++counts_.batched) : align_alone(item.pair, detail, *item.result);
    }
    if (windowed.empty()) return;
    const Counts before = counts_;
    align_by_windows(model_, pairs, windowed, detail, std::bind_front(&Kernels::align, this), results);
    counts_ = before;
    counts_.batched += std::ssize(windowed);
  }

  Alignment align_together(const Communicator& comm, Job& job, Pair pair, Detail detail, bool by_scan) {
    const Counts before = counts_;
    Alignment result;
    if (align_if_empty(pair, detail, result)) return result;
    if (by_scan) {
      align_by_row_scan(comm, job, model_, pair, detail, tiles_, result);
      ++counts_.scanned;
    } else if (!try_on_every_rank(comm, pair, detail, result)) {
      align_by_tiles(comm, job, model_, pair, detail, tiles_, result);
      ++counts_.tiled;
    }
    if (!comm.is_root()) counts_ = before;  // the ranks' counts are added up
    return result;
  }

  void report(Job& job) const {
    job.count("wavefront_pairs", counts_.wavefront);
    job.count("batched_pairs", counts_.batched);
    job.count("tiled_pairs", counts_.tiled);
    job.count("scanned_pairs", counts_.scanned);
    job.record("instruction_set", instruction_set());
  }

 private:
  struct Counts {
    std::int64_t wavefront = 0;
    std::int64_t batched = 0;
    std::int64_t tiled = 0;
    std::int64_t scanned = 0;
  };

  bool align_if_empty(Pair pair, Detail detail, Alignment& result) const {
    if (!pair.query.empty() && !pair.target.empty()) return false;
    NoCells oracle;
    finish(model_, pair, best_border_end(model_, pair), detail, oracle, result);
    return true;
  }

  /// How many cells a sweep computes in the time of one cell of the wavefront.
  double sweep_speed() const {
    if (model_.on_bits()) return 64;
    const double speed_per_lane = model_.scoring.gap_open > 0 ? 0.6 : 1.1;
    return speed_per_lane * batch_lanes(model_.local() ? 2 : model_.difference_bytes);
  }
  Rival batch_rival() const {
    return {sweep_speed(), model_.mode != Mode::global ? INT32_MAX : model_.on_bits() ? 150.0 : 30.0};
  }
  Rival tile_rival(int ranks) const {
    return {sweep_speed() * ranks, (model_.on_bits() ? 1500.0 : 700.0) * ranks};
  }

  WavefrontOutcome try_wavefront(Pair pair, Detail detail, Rival rival, Alignment& result) {
    if (!costs_) return WavefrontOutcome::gave_up;
    const WavefrontOutcome outcome =
        align_by_wavefront(model_, *costs_, pair, detail, rival, fronts_, result);
    if (outcome != WavefrontOutcome::gave_up) ++counts_.wavefront;
    return outcome;
  }

  /// Ranks on unlike processors may give up at different points.
  bool try_on_every_rank(const Communicator& comm, Pair pair, Detail detail, Alignment& result) {
    const Counts before = counts_;
    const WavefrontOutcome own = try_wavefront(pair, detail, tile_rival(comm.size()), result);
    const bool solved = !on_any_rank(comm, own == WavefrontOutcome::gave_up);
    if (!solved) counts_ = before;
    return solved;
  }

  bool try_before_batch(Pair pair, Detail detail, Alignment& result) {
    if (!backoff_.should_try()) return false;
    const WavefrontOutcome outcome = try_wavefront(pair, detail, batch_rival(), result);
    backoff_.note(outcome == WavefrontOutcome::solved);
    return outcome != WavefrontOutcome::gave_up;
  }

  void align_alone(Pair pair, Detail detail, Alignment& result) {
    if (!self_) self_.emplace(MPI_COMM_SELF);
    align_by_tiles(*self_, silent_job_, model_, pair, detail, tiles_, result);
    ++counts_.tiled;
  }

  Model model_;
  std::optional<WavefrontCosts> costs_;
  WavefrontMemory fronts_;
  Backoff backoff_;
  Batcher batcher_;
  std::vector<BatchItem> items_;
  TileMemory tiles_;
  std::optional<Communicator> self_;
  Job silent_job_;
  Counts counts_;
};

// Where no substitution loses, a local alignment extends along its diagonal to the borders for nothing. Its
// score is then that of the best overlap, which needs no floor and so has the faster kernels.
Aligner::Aligner(const Scoring& scoring, Mode mode) : kernels_(std::make_unique<Kernels>(scoring, mode)) {
  if (mode == Mode::local && Model(scoring, mode).worst_substitution == 0) {
    score_kernels_ = std::make_unique<Kernels>(scoring, Mode::overlap);
  }
}

Aligner::~Aligner() = default;

Aligner::Kernels& Aligner::kernels_for(Detail detail) {
  return detail == Detail::score_only && score_kernels_ ? *score_kernels_ : *kernels_;
}

void Aligner::align(std::span<const Pair> pairs, Detail detail, std::span<Alignment> results) {
  kernels_for(detail).align(pairs, detail, results);
}

Alignment Aligner::align_together(const Communicator& comm, Job& job, Pair pair, Detail detail) {
  return kernels_for(detail).align_together(comm, job, pair, detail, /*by_scan=*/false);
}

Alignment Aligner::align_by_scan(const Communicator& comm, Job& job, Pair pair, Detail detail) {
  return kernels_->align_together(comm, job, pair, detail, /*by_scan=*/true);
}

void Aligner::report(Job& job) const {
  kernels_->report(job);
  if (score_kernels_) score_kernels_->report(job);
}

}  // namespace rankwise::align
