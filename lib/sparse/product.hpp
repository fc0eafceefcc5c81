// Products of compressed rows with vectors that are stored one cache line to a row: eight doubles or sixteen
// floats.
#pragma once

#include "sparse/pattern.hpp"

namespace rankwise::sparse {

template <class T>
struct Product {
  const Pattern& pattern;
  const T* values;
  const T* x;
  T* y;
};

/// y = A x
void multiply(const Product<double>& product);

/// Adds row i of A x to row `targets[i]` of y.
void add_to_rows(const Product<double>& product, const Index* targets);
void add_to_rows(const Product<float>& product, const Index* targets);

/// On some rows, y = A x - y + source, where each column of the source is multiplied by its weight.
void recur(const Product<double>& product, Range rows, const double* source, const double* weights);
void recur(const Product<float>& product, Range rows, const float* source, const float* weights);

}  // namespace rankwise::sparse
