#include "jd/pairs.hpp"

#include <cfloat>

#include "dense/jacobi.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

using dense::Coefficients;
using dense::Eigensystem;
using dense::strip_width;
using dense::Vectors;

std::vector<std::int64_t> nearest_first(const Problem& problem, std::vector<double> values) {
  for (double& value : values) value = problem.reach(value);
  return dense::ascending_order(values);
}

/// Within the span of the `count` harmonic Ritz vectors nearest to `pole`.
Eigensystem harmonic_pairs(Problem& problem, const Vectors& space, Vectors images, double pole,
                           std::int64_t count) {
  const Coefficients projected = problem.space().inner_products(space, images);
  const Vectors weighted = problem.pencil().times_b(space);
  for (std::size_t i = 0; i < images.strips.size(); ++i) {
    for (std::int64_t k = 0; k < problem.space().own_rows() * strip_width; ++k)
      images.strips[i][k] -= pole * weighted.strips[i][k];
  }
  const Coefficients left = problem.space().inner_products(images, images);
  const Coefficients right = problem.space().inner_products(images, weighted);
  return on_root(problem.comm(), [&] {
    const Coefficients span = dense::span_of_least_eigenvalues(left, right, count);
    Eigensystem system = dense::hermitian_eigensystem(adjoint(span) * projected * span);
    system.vectors = span * system.vectors;
    return system;
  });
}

Eigensystem eigensystem_of(const Survey& survey, const Coefficients& projected) {
  std::vector<double> sizes;
  for (std::int64_t j = 0; j < projected.rows; ++j) sizes.push_back(std::abs(projected(j, j)));
  const auto [least, most] = std::ranges::minmax(sizes);
  return survey.is_graded && most > far_ratio * least ? dense::graded_eigensystem(projected)
                                                      : dense::hermitian_eigensystem(projected);
}

Eigensystem rayleigh_ritz(Problem& problem, const Vectors& space, std::int64_t count) {
  Vectors images = problem.pencil().times_a(space);
  const Coefficients projected = problem.space().inner_products(space, images, /*is_hermitian=*/true);
  Eigensystem system = on_root(problem.comm(), [&] { return eigensystem_of(problem.survey(), projected); });
  const double target = problem.goal().target;
  if (system.values.front() >= target || count == space.count || space.count == problem.space().dimension())
    return system;
  // A harmonic vector is lost if its eigenvalue is the pole, as a target may well be.
  const double radius =
      problem.reach(system.values[nearest_first(problem, system.values)[count - 1]]) - target;
  return harmonic_pairs(problem, space, std::move(images), target + 0.0123 * radius, count);
}

/// Sums over the rows, for each column of a strip.
struct Sums {
  using Lanes = std::array<double, strip_width>;

  Lanes residual{};
  Lanes weight{};
  Lanes a_rounding{};
  Lanes b_rounding{};
  Lanes correction{};  ///< to the value
};

/// Turns Ax into the residual.
Sums finish_residuals(const Survey& survey, const double* __restrict x, const double* bx, Sums::Lanes values,
                      double* __restrict ax) {
  Sums sums;
  for (std::size_t row = 0; row < survey.a_norms.size();
       ++row, x += strip_width, bx += strip_width, ax += strip_width) {
    const double a_square = survey.a_norms[row] * survey.a_norms[row];
    const double b_square = survey.b_norms[row] * survey.b_norms[row];
    for (int j = 0; j < strip_width; ++j) {
      const double residual = ax[j] -= values[j] * bx[j];
      sums.residual[j] += residual * residual;
      sums.weight[j] += bx[j] * bx[j];
      sums.a_rounding[j] += a_square * (x[j] * x[j]);
      sums.b_rounding[j] += b_square * (x[j] * x[j]);
      sums.correction[j] += x[j] * residual;
    }
  }
  return sums;
}

/// Sets the list and the residuals, and returns the Rayleigh quotients.
std::vector<double> measure(Problem& problem, Pairs& pairs, std::vector<double> values) {
  const Survey& survey = problem.survey();
  pairs.residuals = problem.pencil().times_a(pairs.vectors);
  std::vector<Sums> sums;
  values.resize(round_up(pairs.vectors.count, strip_width));
  for (std::int64_t i = 0; i < std::ssize(pairs.vectors.strips); ++i) {
    const double* x = pairs.vectors.strips[i].get();
    const Vectors weighted = problem.metric() ? problem.metric()({pairs.vectors, i, 1}) : Vectors();
    Sums::Lanes lanes;
    std::copy_n(&values[i * strip_width], strip_width, lanes.begin());
    sums.push_back(finish_residuals(survey, x, problem.metric() ? weighted.column(0) : x, lanes,
                                    pairs.residuals.strips[i].get()));
  }
  sum_over_ranks(problem.comm(),
                 {reinterpret_cast<double*>(sums.data()), sums.size() * sizeof(Sums) / sizeof(double)});

  values.resize(pairs.vectors.count);
  pairs.list.clear();
  for (std::int64_t column = 0; column < pairs.vectors.count; ++column) {
    const Sums& strip = sums[column / strip_width];
    const auto norm = [&](const Sums::Lanes& squares) { return std::sqrt(squares[column % strip_width]); };
    const double size = std::abs(values[column]);
    const double rounding = 8 * DBL_EPSILON * (norm(strip.a_rounding) + size * norm(strip.b_rounding));
    // Great rows elsewhere excuse a residual only while it leaves the value most of its digits.
    const double floor =
        std::max(std::min(64 * DBL_EPSILON * survey.greatest, 1e-6 * size), 64 * DBL_EPSILON * survey.least) *
        norm(strip.b_rounding);
    pairs.list.push_back({column, values[column], norm(strip.residual), norm(strip.weight),
                          std::max(problem.goal().tolerance * size * norm(strip.weight), rounding),
                          std::max(floor, 8 * rounding)});
    values[column] += strip.correction[column % strip_width];
  }
  return values;
}

}  // namespace

double nearness(const Problem& problem, const Pairs& pairs, const Pair& pair) {
  const double target = problem.goal().target;
  return pairs.is_interior && !pair.is_converged() ? target + std::hypot(pair.value - target, pair.error())
                                                   : problem.reach(pair.value);
}

Pairs extract_pairs(Problem& problem, Vectors space, std::int64_t count) {
  const bool is_whole = space.count == problem.space().dimension();
  orthonormalise(problem.space(), problem.metric(), space);
  const Eigensystem system = rayleigh_ritz(problem, space, count);
  std::vector<std::int64_t> chosen = nearest_first(problem, system.values);
  chosen.resize(count);
  std::vector<double> values;
  for (const std::int64_t index : chosen) values.push_back(system.values[index]);

  Pairs pairs;
  pairs.is_interior = std::ranges::min(values) < problem.goal().target;
  pairs.vectors = problem.space().combine(std::move(space), system.vectors.select_columns(chosen));
  values = measure(problem, pairs, values);
  // The whole matrix's small values have errors as large as those of its largest, but their vectors are
  // better.
  if (is_whole) measure(problem, pairs, values);
  std::ranges::stable_sort(pairs.list, {}, [&](const Pair& pair) { return nearness(problem, pairs, pair); });
  return pairs;
}

}  // namespace rankwise::jd
