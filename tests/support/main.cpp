// The main of every C++ test. All ranks run the same tests in the same order with the same random cases.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "rankwise/communicator.hpp"
#include "rankwise/session.hpp"

namespace {

/// Ends the job at the first failure: the failing rank may have left a test that the others are still in.
class AbortOnFailure : public testing::EmptyTestEventListener {
 public:
  explicit AbortOnFailure(int rank) : rank_(rank) {}

  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (!result.failed()) return;
    std::fprintf(stderr, "rank %d: %s:%d: %s\n", rank_, result.file_name() ? result.file_name() : "?",
                 result.line_number(), result.message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }

 private:
  int rank_;
};

}  // namespace

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", /*replace=*/0);
  const rankwise::MpiSession session;
  const rankwise::Communicator comm;
  testing::InitGoogleTest(&argc, argv);
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (!comm.is_root()) delete listeners.Release(listeners.default_result_printer());
  if (comm.size() > 1) listeners.Append(new AbortOnFailure(comm.rank()));
  return RUN_ALL_TESTS();
}
