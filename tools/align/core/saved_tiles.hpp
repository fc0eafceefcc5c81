// Traceback in little memory. The score pass saves only each tile's top and left borders, and the traceback
// computes again the few tiles that it enters. A large one is first cut into pieces in the same way, since
// recording every cell is slow. Hirschberg's method would need less memory still, but cannot keep the tie
// rule.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "align/core/tile.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::align {

/// The side below which the saved borders of `cells` cells would take too much memory.
std::int64_t shortest_saved_side(const Model& model, double cells);

/// Memory for tiles that outlasts one pair.
struct TileMemory {
  Scratch scratch;
  TileResult result;
  Border top;
  Border left;
  std::array<TileTrace, 2> traces;  ///< the search for a gap goes up and left at once
};

/// The tiles of one pair, each kept by the rank that computed it. All ranks make the same traceback.
class SavedTiles {
 public:
  SavedTiles(const Communicator& comm, const Model& model, Pair pair, TileMemory& memory,
             std::int64_t piece_side = 1024)
      : comm_(comm), model_(model), pair_(pair), memory_(memory), piece_side_(piece_side) {}

  /// Tiles that start in the same row must end in the same row. `peak` is as in `TileResult`.
  void save(Cell corner, const Border& top, const Border& left, Score peak = End::unreached);
  void clear();

  /// Collective. Tells every rank where the tiles are, before any of the calls below.
  void publish();

  /// Collective. The first cell with the best local score.
  End locate_peak(Score score);

  /// Collective. False for a cell in no tile.
  bool reaches(Cell cell, Score score) {
    if (!covers(replays_[recent_], cell) && !replay_for(cell)) return false;
    const Place& replay = replays_[recent_];
    return memory_.traces[recent_].reaches({cell.row - replay.rows.begin, cell.column - replay.columns.begin},
                                           score);
  }

 private:
  /// A tile's letters, which are also the rows and columns before its cells.
  struct Place {
    Range rows;
    Range columns;
    Score peak = 0;
    int owner = 0;
    std::size_t index = 0;  ///< among the owner's borders
  };

  struct Borders {
    PackedBorder top;  ///< left out in row 0
    PackedBorder left;

    auto fields() { return std::tie(top, left); }
  };

  /// A part of a tile, with its borders on every rank.
  struct Piece : Place {
    Borders borders;
  };

  static bool covers(const Place& place, Cell cell) {
    return place.rows.contains(cell.row - 1) && place.columns.contains(cell.column - 1);
  }

  /// The traceback moves up and left, and looks at most one cell back from a question.
  static Place ahead_of(Cell cell, Place place) {
    place.rows.end = std::min(place.rows.end, cell.row + 1);
    place.columns.end = std::min(place.columns.end, cell.column + 1);
    return place;
  }

  const std::vector<Piece>& cut(const Place& place);
  const Piece* find_piece(Cell cell);
  bool replay_for(Cell cell);
  void replay(const Piece& piece, const Place& part);

  const Communicator& comm_;
  const Model& model_;
  Pair pair_;
  TileMemory& memory_;
  std::int64_t piece_side_;
  std::vector<Place> places_;
  std::vector<Borders> borders_;
  std::deque<std::vector<Piece>> cuts_;  ///< of the latest few tiles, the newest first
  std::array<Place, 2> replays_{};       ///< what each trace holds
  std::size_t recent_ = 0;
};

}  // namespace rankwise::align
