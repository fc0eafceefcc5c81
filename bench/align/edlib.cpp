#include <edlib.h>

#include "peers.hpp"

namespace rankwise::align::bench {
namespace {

Run prepare(const Workload& work) {
  const EdlibAlignConfig settings = edlibNewAlignConfig(
      -1, work.mode == Mode::global ? EDLIB_MODE_NW : EDLIB_MODE_HW,
      work.detail == Detail::traceback ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE, nullptr, 0);
  return [settings, pairs = work.pairs()](std::span<Score> scores) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [query, target] = pairs[i];
      const EdlibAlignResult result =
          edlibAlign(query.data(), length_of(query), target.data(), length_of(target), settings);
      scores[i] = -result.editDistance;
      edlibFreeAlignResult(result);
    }
  };
}

}  // namespace

std::vector<Peer> edlib_peers(const Case& task) {
  if (task.mode != Mode::global && task.mode != Mode::infix) return {};
  return {{"edlib", true, prepare}};
}

}  // namespace rankwise::align::bench
