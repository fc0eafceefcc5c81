// The QR factorisation of a matrix whose rows are spread over the ranks (Demmel, Grigori, Hoemmen and Langou,
// "Communication-optimal parallel and sequential QR and LU factorizations", 2012). Each rank factors its own
// rows, and the triangles are factored in pairs up a binary tree. Q comes back down the tree, so only
// triangles travel.
//
// The results agree between rank counts to rounding, with the same signs.
#pragma once

#include "dense/local_qr.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::dense {

class Tsqr {
 public:
  /// Unless `own` is given, this rank's rows go to a `LocalQr`.
  Tsqr(const Communicator& comm, std::int64_t columns, bool keeps_q, std::unique_ptr<RowQr> own = nullptr);

  /// Takes this rank's rows, which are finite, and later gives its rows of the product from `form_q`.
  RowQr& own() { return *own_; }

  /// Collective. R on every rank, with no negative number on its diagonal. Throws `bad_input` if it
  /// overflows.
  Matrix finish();

  /// Collective. Computes Q times `top`, which only rank 0 need give.
  void form_q(Matrix top);

 private:
  struct Merge {
    LocalQr qr;
    std::int64_t own_rows;
    std::int64_t partner_rows;
    int partner;
  };

  const Communicator& comm_;
  std::int64_t columns_;
  bool keeps_q_;
  std::unique_ptr<RowQr> own_;
  std::vector<Merge> merges_;
  std::vector<std::int64_t> negated_rows_;
};

}  // namespace rankwise::dense
