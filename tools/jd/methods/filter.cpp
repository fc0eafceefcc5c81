#include "jd/methods/filter.hpp"

namespace rankwise::jd {
namespace {

using dense::line_width;
using dense::strip_width;

/// Clenshaw's recurrence for the filter at one value, in polynomials of the second kind. Each step's number,
/// doubled, is the weight of the residual in the same step for q(A) r. Returns p(value).
template <class T>
double evaluate(const Filter& filter, double value, T* weights) {
  const std::vector<double>& first_kind = filter.coefficients;
  double current = 0;
  double before = 0;
  for (std::int64_t k = filter.degree(); k >= 0; --k) {
    const double coefficient =
        (k == 0 ? first_kind[0] : first_kind[k] / 2) - (k + 2 <= filter.degree() ? first_kind[k + 2] / 2 : 0);
    before = std::exchange(current, coefficient + 2 * filter.mapped(value) * current - before);
    if (k > 0) weights[(filter.degree() - k) * line_width<T>] = static_cast<T>(2 * current);
  }
  return current;
}

/// Calls `visit(row, lane)` on a few rows of each lane in turn, as the lanes may lie in any strips.
template <class Visit>
void for_each_lane(std::int64_t rows, std::int64_t lanes, Visit visit) {
  constexpr std::int64_t together = 32;
  for (std::int64_t first = 0; first < rows; first += together) {
    for (std::int64_t lane = 0; lane < lanes; ++lane)
      visit(Range{first, std::min(first + together, rows)}, lane);
  }
}

}  // namespace

FilterRunner::FilterRunner(Problem& problem) : problem_(problem), inverse_mass_(problem.survey().b_norms) {
  for (double& entry : inverse_mass_) entry = 1 / entry;
}

template <class T>
void FilterRunner::apply_as(std::optional<sparse::Recurrence<T>>& recurrence, const Filter& filter,
                            std::span<const Pair> chosen, const dense::Vectors& residuals, bool keeps_vectors,
                            dense::Vectors& vectors) {
  constexpr std::int64_t width = line_width<T>;
  const double radius = (filter.high - filter.low) / 2;
  const std::int64_t rows = problem_.space().own_rows();
  if (!recurrence) recurrence.emplace(problem_.pencil());
  recurrence->set_matrix(inverse_mass_, filter.low + radius, 2 / radius);

  for (std::int64_t first = 0; first < std::ssize(chosen); first += width) {
    const std::span<const Pair> group = chosen.subspan(first, std::min(width, std::ssize(chosen) - first));
    std::vector<T> weights(filter.degree() * width);
    std::array<double, width> gains{};
    for (std::size_t lane = 0; lane < group.size(); ++lane)
      gains[lane] = evaluate(filter, group[lane].value, &weights[lane]);

    const dense::Vectors source =
        std::ssize(group) < width ? problem_.space().zeros(strip_width) : problem_.space().unset(strip_width);
    for_each_lane(rows, std::ssize(group), [&](Range some, std::int64_t lane) {
      const double* from = residuals.column(group[lane].column);
      T* to = reinterpret_cast<T*>(source.column(0)) + lane;
      const double scale = group[lane].residual > 0 ? 1 / group[lane].error() : 0;
      for (std::int64_t row = some.begin; row < some.end; ++row)
        to[row * width] = static_cast<T>(scale * inverse_mass_[row] * from[row * strip_width]);
    });
    const dense::Vectors result = recurrence->run(source, weights);
    for_each_lane(rows, std::ssize(group), [&](Range some, std::int64_t lane) {
      const T* from = reinterpret_cast<const T*>(result.column(0)) + lane;
      double* to = vectors.column(group[lane].column);
      const double gain = keeps_vectors ? gains[lane] : 0;
      const double scale = group[lane].error() / radius;
      for (std::int64_t row = some.begin; row < some.end; ++row)
        to[row * strip_width] = gain * to[row * strip_width] + scale * from[row * width];
    });
    products_ += filter.degree();
  }
}

void FilterRunner::apply(const Filter& filter, std::span<const Pair> chosen, const dense::Vectors& residuals,
                         bool keeps_vectors, dense::Vectors& vectors) {
  filter.needs_doubles ? apply_as(in_doubles_, filter, chosen, residuals, keeps_vectors, vectors)
                       : apply_as(in_floats_, filter, chosen, residuals, keeps_vectors, vectors);
}

}  // namespace rankwise::jd
