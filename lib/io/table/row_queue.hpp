#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "rankwise/collectives.hpp"

namespace rankwise {

/// Rows that wait on the ranks that read them, to be dealt out in other portions. `Rows` has `size`, `slice`
/// and `append`, as a `NumberColumn` does.
template <class Rows>
class RowQueue {
 public:
  struct Piece {
    std::int64_t first_row = 0;
    Rows rows;

    auto fields() { return std::tie(first_row, rows); }
  };

  /// This rank's rows, in ascending order.
  void push(Piece piece) {
    if (piece.rows.size() > 0) waiting_.push_back(std::move(piece));
  }

  /// Collective. Removes the next rows, of which each rank gets its `share_of(rank)`. The shares are
  /// consecutive.
  template <class ShareOf>
  Rows take(const Communicator& comm, ShareOf share_of) {
    std::vector<std::vector<Piece>> outgoing(comm.size());
    for (int rank = 0; rank < comm.size(); ++rank) move_rows(share_of(rank), outgoing[rank]);
    std::vector<Piece> pieces;
    for (auto& more : all_to_all(comm, std::move(outgoing)))
      std::ranges::move(more, std::back_inserter(pieces));
    std::ranges::sort(pieces, {}, &Piece::first_row);
    Rows own;
    for (Piece& piece : pieces) own.append(std::move(piece.rows));
    return own;
  }

 private:
  /// Appends the parts of this rank's pieces that lie in `rows`, and drops the pieces that are used up.
  void move_rows(Range rows, std::vector<Piece>& pieces) {
    while (!rows.empty() && !waiting_.empty() && waiting_.front().first_row < rows.end) {
      Piece& piece = waiting_.front();
      const std::int64_t end = piece.first_row + static_cast<std::int64_t>(piece.rows.size());
      const Range part{std::max(rows.begin, piece.first_row), std::min(rows.end, end)};
      if (part == Range{piece.first_row, end}) {
        pieces.push_back(std::move(piece));
      } else {
        pieces.push_back(
            {part.begin, piece.rows.slice(part.begin - piece.first_row, part.end - piece.first_row)});
      }
      if (end > rows.end) break;
      waiting_.pop_front();
    }
  }

  std::deque<Piece> waiting_;
};

}  // namespace rankwise
