#include "align/core/saved_tiles.hpp"

#include <cmath>

#include "rankwise/collectives.hpp"

namespace rankwise::align {

// Borders take 2 * edge_bytes * cells / side, and two traces about 2 * side^2. A small total is not worth
// minimising, as smaller tiles make a quicker traceback.
std::int64_t shortest_saved_side(const Model& model, double cells) {
  constexpr double unremarkable_bytes = 16 << 20;
  const double edge_bytes = model.difference_bytes * (model.scoring.gap_open > 0 ? 2 : 1);
  return std::llround(
      std::min(std::cbrt(edge_bytes * cells / 2), 2 * edge_bytes * cells / unremarkable_bytes));
}

void SavedTiles::save(Cell corner, const Border& top, const Border& left, Score peak) {
  places_.push_back({{corner.row, corner.row + left.size()},
                     {corner.column, corner.column + top.size()},
                     peak,
                     comm_.rank(),
                     borders_.size()});
  borders_.push_back({corner.row > 0 ? pack_border(model_, top) : PackedBorder(), pack_border(model_, left)});
}

void SavedTiles::clear() {
  places_.clear();
  borders_.clear();
}

void SavedTiles::publish() {
  const auto parts = all_gather(comm_, places_);
  places_.clear();
  for (const auto& part : parts) places_.insert(places_.end(), part.begin(), part.end());
  std::ranges::sort(places_, {},
                    [](const Place& place) { return std::pair(place.rows.begin, place.columns.begin); });
}

End SavedTiles::locate_peak(Score score) {
  if (score == 0) return {0, {}};
  std::vector<Place> candidates;
  std::ranges::copy_if(places_, std::back_inserter(candidates),
                       [&](const Place& place) { return place.peak == score; });
  std::ranges::stable_sort(candidates, {}, [](const Place& place) { return place.columns.begin; });
  End end;
  for (const Place& place : candidates) {
    if (end.score == score && end.cell.column <= place.columns.begin) break;
    replay(place);
    const Cell found = memory_.result.peak.cell;
    if (found.row > 0)
      end.improve({score, {place.rows.begin + found.row, place.columns.begin + found.column}});
  }
  return end;
}

bool SavedTiles::replay_for(Cell cell) {
  if (covers(replays_[1 - recent_], cell)) {
    recent_ = 1 - recent_;
    return true;
  }
  const auto found = std::ranges::partition_point(places_, [&](const Place& place) {
    return place.rows.end < cell.row || (place.rows.begin < cell.row && place.columns.end < cell.column);
  });
  if (found == places_.end() || !covers(*found, cell)) return false;

  // The traceback moves up and left, and looks at most one cell back from a question.
  Place part = *found;
  part.rows.end = std::min(part.rows.end, cell.row + 1);
  part.columns.end = std::min(part.columns.end, cell.column + 1);
  replay(part);
  return true;
}

void SavedTiles::replay(const Place& place) {
  Borders borders = comm_.rank() == place.owner ? borders_[place.index] : Borders();
  broadcast(comm_, borders, place.owner);
  if (place.rows.begin == 0) {
    set_to_top_row(model_, place.columns, memory_.top);
  } else {
    unpack_border(model_, borders.top, memory_.top, place.columns.size());
  }
  unpack_border(model_, borders.left, memory_.left, place.rows.size());
  recent_ = 1 - recent_;
  replays_[recent_] = place;
  fill_tile(model_, {pair_.part(place.rows, place.columns), memory_.top, memory_.left}, memory_.scratch,
            memory_.result, &memory_.traces[recent_]);
}

}  // namespace rankwise::align
