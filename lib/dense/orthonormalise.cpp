#include "dense/orthonormalise.hpp"

#include <cmath>

#include "rankwise/collectives.hpp"

namespace rankwise::dense {
namespace {

Coefficients inner_products(VectorSpace& space, const Metric& metric, VectorsView left, VectorsView right) {
  return metric ? space.inner_products(left, metric(right)) : space.inner_products(left, right);
}

/// Cholesky's R. A vector that rounding may have made look dependent is only magnified, for the next pass to
/// judge, and nothing is projected on it.
Coefficients cholesky(const Coefficients& gram) {
  Coefficients r(gram.rows, gram.rows);
  for (std::int64_t i = 0; i < r.rows; ++i) {
    const auto remainder = [&](std::int64_t j) {
      Complex sum = gram(i, j);
      for (std::int64_t k = 0; k < i; ++k) sum -= std::conj(r(k, i)) * r(k, j);
      return sum;
    };
    const double pivot = remainder(i).real();
    const double least = std::max(1e-13 * gram(i, i).real(), 1e-290);
    r(i, i) = std::sqrt(std::max(pivot, least));
    for (std::int64_t j = i + 1; pivot > least && j < r.rows; ++j) r(i, j) = remainder(j) / r(i, i).real();
  }
  return r;
}

Coefficients inverse_of_triangle(const Coefficients& r) {
  Coefficients inverse = Coefficients::identity(r.rows);
  for (std::int64_t j = 0; j < r.rows; ++j) {
    for (std::int64_t i = j; i >= 0; --i) {
      for (std::int64_t k = i + 1; k <= j; ++k) inverse(i, j) -= r(i, k) * inverse(k, j);
      inverse(i, j) /= r(i, i).real();
    }
  }
  return inverse;
}

/// Multiplies by the inverse of R. One inverse for all columns would pass the rounding errors of a nearly
/// dependent vector on to later ones, magnified. So such a vector is finished first, and the later ones are
/// projected on it as it is.
void divide_by_triangle(VectorSpace& space, VectorsView strip, const Coefficients& r,
                        const Coefficients& gram) {
  Coefficients part = Coefficients::identity(r.rows);
  for (std::int64_t j = 0; j < r.rows; ++j) {
    std::ranges::copy(r.column(j), part.column(j).begin());
    if (j + 1 < r.rows && std::norm(r(j, j)) > 1e-3 * gram(j, j).real()) continue;
    space.combine_in_place(strip, inverse_of_triangle(part));
    part = Coefficients::identity(r.rows);
  }
}

struct Pass {
  Coefficients r;
  std::vector<double> lengths;  ///< of the vectors before it
  std::vector<double> kept;     ///< the share of each
};

Pass orthonormalise_once(VectorSpace& space, const Metric& metric, std::initializer_list<VectorsView> bases,
                         VectorsView strip) {
  std::vector<double> squares(strip.count);
  for (const VectorsView basis : bases) {
    const Coefficients removed = project_out(space, metric, basis, strip);
    for (std::int64_t j = 0; j < strip.count; ++j) {
      for (const Complex part : removed.column(j)) squares[j] += std::norm(part);
    }
  }
  const Coefficients gram = inner_products(space, metric, strip, strip);
  Pass pass{cholesky(gram), {}, {}};
  divide_by_triangle(space, strip, pass.r, gram);
  for (std::int64_t j = 0; j < strip.count; ++j) {
    const double square = gram(j, j).real();
    pass.lengths.push_back(std::sqrt(squares[j] + square));
    pass.kept.push_back(square > 1e-280 ? pass.r(j, j).real() / pass.lengths[j] : 0);
  }
  return pass;
}

/// Whether later vectors have a part along vector j, which would be lost with it.
bool carries_others(const Coefficients& r, std::int64_t j, std::span<const double> lengths) {
  for (std::int64_t k = j + 1; k < r.rows; ++k) {
    if (std::abs(r(j, k)) > 1e-14 * lengths[k] + 1e-140) return true;
  }
  return false;
}

}  // namespace

Coefficients project_out(VectorSpace& space, const Metric& metric, VectorsView basis, VectorsView strip) {
  if (basis.count == 0) return {0, strip.count};
  Coefficients parts = inner_products(space, metric, basis, strip);
  Coefficients negated = parts;
  for (Complex& value : negated.values) value = -value;
  space.add_combination(basis, negated, strip);
  return parts;
}

Coefficients orthonormalise_strip(VectorSpace& space, const Metric& metric,
                                  std::initializer_list<VectorsView> bases, VectorsView strip) {
  constexpr int most_passes = 20;
  Coefficients r = Coefficients::identity(strip.count);
  std::vector<double> kept(strip.count, 1);
  std::vector<double> lengths;
  for (int passes = 0; passes < most_passes; ++passes) {
    const Pass pass = orthonormalise_once(space, metric, bases, strip);
    r = pass.r * r;
    if (passes == 0) lengths = pass.lengths;
    if (std::ranges::min(pass.kept) > 0.3) return r;
    for (std::int64_t j = 0; j < strip.count; ++j) {
      kept[j] *= pass.kept[j];
      // Rounding noise may never leave the span, as where all vectors are zero on most rows.
      if (kept[j] > 1e-20 || pass.kept[j] > 1e-6 || carries_others(r, j, lengths)) continue;
      space.randomise(&strip.strips[0][j]);
      for (std::int64_t k = j; k < strip.count; ++k) r(j, k) = 0;
      kept[j] = 1;
    }
  }
  throw failure("internal error: the search space could not be made orthonormal");
}

void orthonormalise(VectorSpace& space, const Metric& metric, Vectors& vectors) {
  for (std::int64_t i = 0; i < std::ssize(vectors.strips); ++i)
    orthonormalise_strip(space, metric, {{vectors, 0, i}}, {vectors, i, 1});
}

}  // namespace rankwise::dense
