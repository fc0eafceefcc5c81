#include "dense/tsqr.hpp"

#include <algorithm>
#include <cmath>

#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"
#include "rankwise/messages.hpp"

namespace rankwise::dense {
namespace {

/// The rank that takes this one's triangle.
int parent_of(int rank) { return rank & (rank - 1); }

void negate_rows(Matrix& matrix, std::span<const std::int64_t> rows) {
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    for (const std::int64_t row : rows) matrix(row, column) = 0 - matrix(row, column);
  }
}

}  // namespace

Tsqr::Tsqr(const Communicator& comm, std::int64_t columns, bool keeps_q, std::unique_ptr<RowQr> own)
    : comm_(comm),
      columns_(columns),
      keeps_q_(keeps_q),
      own_(own ? std::move(own) : std::make_unique<LocalQr>(columns, keeps_q)) {}

Matrix Tsqr::finish() {
  const int rank = comm_.rank();
  Matrix r = agree(comm_, [&] { return own_->finish(); });
  for (std::int64_t distance = 1; distance < comm_.size(); distance *= 2) {
    const auto partner = static_cast<int>(rank + distance);
    if (rank % (2 * distance) == distance) send(comm_, parent_of(rank), r);
    const bool merges = rank % (2 * distance) == 0 && partner < comm_.size();
    const Matrix theirs = merges ? receive<Matrix>(comm_, partner) : Matrix();
    agree(comm_, [&] {
      if (!merges) return;
      Merge merge{LocalQr(columns_, keeps_q_), r.rows, theirs.rows, partner};
      merge.qr.add_rows(r.view(), r.rows);
      merge.qr.add_rows(theirs.view(), theirs.rows);
      r = merge.qr.finish();
      if (keeps_q_) merges_.push_back(std::move(merge));
    });
  }
  broadcast(comm_, r);
  if (!std::ranges::all_of(r.values, [](double value) { return std::isfinite(value); }))
    throw overflow_in_r();
  for (std::int64_t row = 0; row < r.rows; ++row) {
    if (std::signbit(r(row, row))) negated_rows_.push_back(row);
  }
  negate_rows(r, negated_rows_);
  return r;
}

void Tsqr::form_q(Matrix top) {
  if (comm_.is_root()) {
    negate_rows(top, negated_rows_);
  } else {
    top = receive<Matrix>(comm_, parent_of(comm_.rank()));
  }
  for (; !merges_.empty(); merges_.pop_back()) {
    Merge& merge = merges_.back();
    merge.qr.form_q(top);
    top = merge.qr.take_rows(merge.own_rows, top.columns);
    send(comm_, merge.partner, merge.qr.take_rows(merge.partner_rows, top.columns));
  }
  agree(comm_, [&] { own_->form_q(top); });
}

}  // namespace rankwise::dense
