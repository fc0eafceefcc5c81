#include "align/core/saved_tiles.hpp"

#include <cmath>

#include "rankwise/collectives.hpp"

namespace rankwise::align {

// Borders take 2 * edge_bytes * cells / side, while the traceback takes longer the longer the side is. A
// small total is not worth shrinking.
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
    for (const Piece& piece : cut(place)) {
      if (piece.peak != score || (end.score == score && end.cell.column <= piece.columns.begin)) continue;
      replay(piece, piece);
      const Cell found = memory_.result.peak.cell;
      if (found.row > 0)
        end.improve(
            {memory_.result.peak.score, {piece.rows.begin + found.row, piece.columns.begin + found.column}});
    }
  }
  return end;
}

/// Collective. The last piece is not computed, and keeps the tile's peak.
const std::vector<SavedTiles::Piece>& SavedTiles::cut(const Place& place) {
  Borders borders = comm_.rank() == place.owner ? borders_[place.index] : Borders();
  broadcast(comm_, borders, place.owner);
  Border top;
  Border left;
  place.rows.begin == 0 ? set_to_top_row(model_, place.columns, top)
                        : unpack_border(model_, borders.top, top, place.columns.size());
  unpack_border(model_, borders.left, left, place.rows.size());

  if (cuts_.size() == 3) cuts_.pop_back();
  std::vector<Piece>& pieces = cuts_.emplace_front();
  std::vector<Border> tops = split_border(top, piece_side_);
  std::int64_t row = place.rows.begin;
  for (Border& side :
       split_border(left, model_.local() ? std::max(piece_side_, tile_row_multiple) : piece_side_)) {
    const Range rows{row, row + side.size()};
    std::int64_t column = place.columns.begin;
    for (Border& above : tops) {
      const Range columns{column, column + above.size()};
      Piece& piece = pieces.emplace_back(
          Piece{{rows, columns, place.peak}, {pack_border(model_, above), pack_border(model_, side)}});
      if (rows.end == place.rows.end && columns.end == place.columns.end) break;  // which bounds no other
      fill_tile(model_, {pair_.part(rows, columns), above, side}, memory_.scratch, memory_.result);
      piece.peak = memory_.result.peak.score;
      std::swap(above, memory_.result.bottom);
      std::swap(side, memory_.result.right);
      column = columns.end;
    }
    row = rows.end;
  }
  return pieces;
}

const SavedTiles::Piece* SavedTiles::find_piece(Cell cell) {
  const auto find_in = [&](const std::vector<Piece>& pieces) {
    const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return covers(piece, cell); });
    return found == pieces.end() ? nullptr : &*found;
  };
  for (const std::vector<Piece>& pieces : cuts_) {
    if (const Piece* piece = find_in(pieces)) return piece;
  }
  const auto found = std::ranges::partition_point(places_, [&](const Place& place) {
    return place.rows.end < cell.row || (place.rows.begin < cell.row && place.columns.end < cell.column);
  });
  return found != places_.end() && covers(*found, cell) ? find_in(cut(ahead_of(cell, *found))) : nullptr;
}

bool SavedTiles::replay_for(Cell cell) {
  if (covers(replays_[1 - recent_], cell)) {
    recent_ = 1 - recent_;
    return true;
  }
  const Piece* piece = find_piece(cell);
  if (piece != nullptr) replay(*piece, ahead_of(cell, *piece));
  return piece != nullptr;
}

void SavedTiles::replay(const Piece& piece, const Place& part) {
  unpack_border(model_, piece.borders.top, memory_.top, part.columns.size());
  unpack_border(model_, piece.borders.left, memory_.left, part.rows.size());
  recent_ = 1 - recent_;
  replays_[recent_] = part;
  fill_tile(model_, {pair_.part(part.rows, part.columns), memory_.top, memory_.left}, memory_.scratch,
            memory_.result, &memory_.traces[recent_]);
}

}  // namespace rankwise::align
