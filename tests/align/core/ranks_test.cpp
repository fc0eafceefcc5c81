// The kernels that split one pair across ranks, against the plain dynamic program.
#include "align/core/aligner.hpp"
#include "align/core/row_scan.hpp"
#include "align/core/tiled.hpp"
#include "cases.hpp"

namespace rankwise::align {
namespace {

/// A rank alone is quick, so it takes many more cases.
int rounds_for(const Communicator& comm) { return comm.size() == 1 ? 10 : 1; }

TEST(Ranks, PrunedStripsMatchTheReference) {
  const Communicator comm;
  Job job;
  TileMemory memory;
  check_on_all_targets(rounds_for(comm), [&](RandomCase& random) {
    const int length = random.between(1, random.one_of({20, 150, 400}));
    const Sequences sequences = random.sequences(length, random.any_divergence());
    const TileLimits limits{.whole_cells = 0,
                            .prune_from = random.one_of({0, 0, 0, 1000}),
                            .longest_side = random.between(length / 20 + 1, length / 3 + 2),
                            .first_band = random.between(0, 30),
                            .piece_side = random.one_of({3, 16, 64, 1024})};
    const Detail detail = random.any_detail();
    Alignment found;
    align_by_tiles(comm, job, Model(random.scoring, random.mode), sequences.pair(), detail, memory, found,
                   limits);
    random.check(sequences.pair(), detail, found);
  });
}

// Long enough for the default tiles and pruning, with each rank on another instruction set.
TEST(Ranks, UnlikeProcessorsShareALongPair) {
  const Communicator comm;
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(targets[comm.rank() % targets.size()]);
  Job job;
  const bool full = std::getenv("RANKWISE_FULL") != nullptr;
  for (int seed = 0; seed < (full ? 200 : 12); ++seed) {
    RandomCase random(100 * comm.size() + seed);
    const Sequences sequences = random.sequences(random.between(2500, 5000), random.any_divergence());
    const Detail detail = random.any_detail();
    const Alignment found =
        Aligner(random.scoring, random.mode).align_together(comm, job, sequences.pair(), detail);
    if (comm.rank() != seed % comm.size()) continue;
    EXPECT_NO_THROW(random.check(sequences.pair(), detail, found)) << seed;
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Ranks, RowScanMatchesTheReference) {
  const Communicator comm;
  Job job;
  TileMemory memory;
  check_on_all_targets(rounds_for(comm), [&](RandomCase& random) {
    const Sequences sequences =
        random.sequences(random.between(1, random.one_of({6, 60})), random.any_divergence());
    const Detail detail = random.any_detail();
    Alignment found;
    align_by_row_scan(comm, job, Model(random.scoring, random.mode), sequences.pair(), detail, memory, found,
                      random.between(3, 40));
    random.check(sequences.pair(), detail, found);
  });
}

}  // namespace
}  // namespace rankwise::align
