// Each kernel that runs on one rank, against the plain dynamic program.
#include "align/core/aligner.hpp"
#include "align/core/batcher.hpp"
#include "align/core/tiled.hpp"
#include "align/core/wavefront.hpp"
#include "align/core/windows.hpp"
#include "cases.hpp"

namespace rankwise::align {
namespace {

TEST(Kernels, OneTileMatchesTheReference) {
  const Communicator self(MPI_COMM_SELF);
  Job job;
  TileMemory memory;
  check_on_all_targets(8, [&](RandomCase& random) {
    const Sequences sequences =
        random.sequences(random.between(1, random.one_of({8, 70, 300, 700})), random.any_divergence());
    const Detail detail = random.any_detail();
    Alignment found;
    align_by_tiles(self, job, Model(random.scoring, random.mode), sequences.pair(), detail, memory, found);
    random.check(sequences.pair(), detail, found);
  });
}

TEST(Kernels, WavefrontMatchesTheReference) {
  WavefrontMemory memory;
  int solved = 0;
  check_on_all_targets(40, [&](RandomCase& random) {
    const Model model(random.scoring, random.mode);
    const auto costs = WavefrontCosts::of(model);
    if (!costs) return;
    const Sequences sequences =
        random.sequences(random.between(1, random.one_of({8, 40, 300})), random.any_divergence());
    const Detail detail = random.any_detail();
    const Rival hopeless{.cells_per_wavefront_cell = 1e-9, .least_band = 1e9};
    Alignment found;
    const auto outcome = align_by_wavefront(model, *costs, sequences.pair(), detail, hopeless, memory, found);
    if (outcome == WavefrontOutcome::gave_up) return;
    ++solved;
    random.check(sequences.pair(), detail, found);
  });
  EXPECT_GT(solved, 500);
}

/// Pairs of about one length. A third of the time they all have the same query.
std::vector<Pair> similar_pairs(RandomCase& random, int count, std::vector<Sequences>& storage) {
  const int length = random.between(2, random.one_of({10, 40, 130}));
  const int divergence = random.any_divergence();
  const bool one_query = random.between(0, 2) == 0;
  storage.reserve(count);
  std::vector<Pair> pairs;
  while (std::ssize(pairs) < count) {
    const int percent = random.between(0, 7) == 0 ? random.any_divergence() : divergence;
    Sequences& added =
        storage.emplace_back(random.sequences(random.between(length - length / 4, length), percent));
    if (one_query) added.target = random.relative_of(storage[0].query, percent);
    pairs.push_back({one_query ? storage[0].query : added.query, added.target});
  }
  return pairs;
}

TEST(Kernels, BatchesMatchTheReference) {
  std::int64_t solved = 0;
  std::int64_t offered = 0;
  check_on_all_targets(3, [&](RandomCase& random) {
    const Model model(random.scoring, random.mode);
    std::vector<Sequences> storage;
    const std::vector<Pair> pairs = similar_pairs(random, random.between(10, 80), storage);
    std::vector<Alignment> found(pairs.size());
    std::vector<BatchItem> items;
    for (const Pair& pair : pairs) items.push_back({pair, &found[items.size()]});
    const Detail detail = random.any_detail();
    Batcher(model).align(items, detail);
    for (const BatchItem& item : items) {
      if (item.solved) random.check(item.pair, detail, *item.result);
      solved += item.solved ? 1 : 0;
    }
    offered += std::ssize(items);
  });
  EXPECT_GT(solved, offered * 3 / 4);
}

// The target holds several copies of the query, so that windows tie and copies straddle their ends.
TEST(Aligner, WindowsMatchTheReference) {
  int windowed = 0;
  check_on_all_targets(1, [&](RandomCase& random) {
    const std::string query = random.letters(random.between(1, 40));
    const std::string copy = random.relative_of(query, random.any_divergence());
    std::string target;
    for (const int length = random.between(2100, 4000); std::ssize(target) < length;) {
      target += random.letters(random.one_of({0, 30, random.between(900, 1024)}));
      target += random.between(0, 1) == 0 ? copy : random.relative_of(query, 20);
    }
    const std::vector<Pair> pairs{{query, target}, {copy, target}};
    windowed += suits_windows(Model(random.scoring, random.mode), pairs[0]) ? 1 : 0;
    const Detail detail = random.any_detail();
    std::vector<Alignment> found(pairs.size());
    Aligner(random.scoring, random.mode).align(pairs, detail, found);
    for (std::size_t k = 0; k < pairs.size(); ++k) random.check(pairs[k], detail, found[k]);
  });
  EXPECT_GT(windowed, 20);
}

TEST(Aligner, MixedPairsMatchTheReference) {
  check_on_all_targets(1, [&](RandomCase& random) {
    Aligner aligner(random.scoring, random.mode);
    std::vector<Sequences> storage;
    std::vector<Pair> pairs = similar_pairs(random, random.between(1, 60), storage);
    const Sequences longer = random.sequences(random.between(100, 500), random.any_divergence());
    pairs.insert(pairs.end(), {longer.pair(), {"", longer.target}, {longer.query, ""}, {"", ""}});
    std::vector<Alignment> found(pairs.size());
    for (const Detail detail : {Detail::traceback, Detail::score_only, Detail::traceback}) {
      std::ranges::reverse(pairs);
      aligner.align(pairs, detail, found);
      for (std::size_t k = 0; k < pairs.size(); ++k) random.check(pairs[k], detail, found[k]);
    }
  });
}

}  // namespace
}  // namespace rankwise::align
