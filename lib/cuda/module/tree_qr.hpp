// The QR factorisation of a matrix in a GPU's memory, a panel of columns at a time (CAQR, of Demmel, Grigori,
// Hoemmen and Langou, "Communication-optimal parallel and sequential QR and LU factorizations", 2012). All
// tiles of a panel are factored at once, and then tiles made of their triangles, up a tree. Nothing is added
// up in an order that can change, so the same matrix always gives the same bits.
#pragma once

#include "cuda/module/tiles.hpp"

namespace rankwise::cuda {

/// Its calls only queue work on the stream.
class TreeQr {
 public:
  TreeQr(std::int64_t most_rows, std::int64_t columns, bool keeps_q);

  /// Leaves R in the upper triangle.
  void factor(const DeviceMatrix& matrix, cudaStream_t stream);

  /// Multiplies by the whole, square Q of the last matrix.
  void multiply(const DeviceMatrix& target, cudaStream_t stream) const;

 private:
  bool keeps_q_;
  DeviceArray<double> reflectors_;
  std::vector<TileLevel> levels_;
};

}  // namespace rankwise::cuda
