#include "jd/problem.hpp"

#include <cfloat>

#include "job/memory.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

double greatest(const Communicator& comm, double own) { return std::ranges::max(all_gather(comm, own)); }

int exponent_of_largest(const Communicator& comm, const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  largest = greatest(comm, largest);
  return largest > 0 ? std::max(std::ilogb(largest), DBL_MIN_EXP) : 0;
}

/// The sizes of the rows that are not zero, each rounded down to a power of two.
class RowSizes {
 public:
  RowSizes(const Communicator& comm, const Survey& survey) {
    for (std::size_t row = 0; row < survey.a_norms.size(); ++row)
      ++counts_[exponent_of(survey.a_norms[row] / survey.b_norms[row])];
    counts_.front() = 0;
    sum_over_ranks(comm, counts_);
    std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
  }

  double count_to(double size) const { return counts_[exponent_of(size)]; }

  /// Counted from 1. It is the greatest if there are fewer, and 1 if there are none.
  double at(double place) const {
    if (counts_.back() == 0) return 1;
    const auto exponent =
        std::ranges::lower_bound(counts_, std::min(place, counts_.back())) - counts_.begin();
    return std::ldexp(1.0, static_cast<int>(exponent) - (DBL_MAX_EXP - 1));
  }

 private:
  static std::size_t exponent_of(double size) {
    return std::bit_cast<std::uint64_t>(size) >> (DBL_MANT_DIG - 1);
  }

  std::vector<double> counts_ = std::vector<double>(2 * std::size_t{DBL_MAX_EXP});
};

/// The lowest eigenvalues are no greater than as many of the least rows, so those rows say what a penalty is,
/// even if most rows have one.
void weigh_rows(const Communicator& comm, std::int64_t wanted, Survey& survey) {
  const RowSizes sizes(comm, survey);
  survey.least = sizes.at(1);
  survey.typical = sizes.at(sizes.count_to(far_ratio * sizes.at(static_cast<double>(wanted))) / 2);
  survey.greatest = 2 * sizes.at(sizes.count_to(far_ratio * survey.typical));
  survey.is_graded = sizes.at(INFINITY) > far_ratio * survey.least;
}

Survey take_survey(const sparse::Pencil& pencil, std::int64_t wanted) {
  const Communicator& comm = pencil.comm();
  const std::int64_t rows = pencil.rows().size();
  Survey survey{std::vector<double>(rows), std::vector<double>(rows), INFINITY, -HUGE_VAL, INFINITY};
  std::vector<double> diagonal(rows);
  bool has_coupled_mass = false;
  pencil.for_each_entry([&](std::int64_t row, std::int64_t column, double a, double b) {
    survey.a_norms[row] += std::abs(a);
    survey.b_norms[row] += std::abs(b);
    has_coupled_mass |= column != row && b != 0;
    if (column != row) return;
    diagonal[row] = a;
    survey.least_quotient = std::min(survey.least_quotient, a / b);
  });
  for (std::int64_t row = 0; row < rows; ++row) {
    const double radius = survey.a_norms[row] - std::abs(diagonal[row]);
    survey.lower = std::min(survey.lower, (diagonal[row] - radius) / survey.b_norms[row]);
    survey.upper = std::max(survey.upper, (diagonal[row] + radius) / survey.b_norms[row]);
  }
  survey.lower = -greatest(comm, -survey.lower);
  survey.upper = greatest(comm, survey.upper);
  survey.least_quotient = -greatest(comm, -survey.least_quotient);
  weigh_rows(comm, wanted, survey);
  survey.has_diagonal_mass = !on_any_rank(comm, has_coupled_mass);
  return survey;
}

}  // namespace

/// Powers of two keep every digit. A target above the mean of the diagonal is mirrored.
Problem::Scaling Problem::scale(const Communicator& comm, sparse::PencilRows& rows, double target) {
  Scaling scaling{exponent_of_largest(comm, rows.a), exponent_of_largest(comm, rows.b) / 2 * 2, 1};
  const auto multiply = [](std::vector<double>& values, double factor) {
    for (double& value : values) value *= factor;
  };
  multiply(rows.a, std::ldexp(1.0, -scaling.a_exponent));
  multiply(rows.b, std::ldexp(1.0, -scaling.b_exponent));
  std::int64_t order = 0;
  const std::int64_t first_row = place_in_order(comm, rows.pattern.rows(), order).begin;
  std::array<double, 2> traces{};
  for (std::int64_t row = 0; row < rows.pattern.rows(); ++row) {
    const std::span<const sparse::Index> columns = rows.pattern.row(row);
    const std::int64_t at =
        rows.pattern.starts[row] + (std::ranges::find(columns, first_row + row) - columns.begin());
    traces[0] += rows.a[at];
    traces[1] += rows.mass(at, true);
  }
  sum_over_ranks(comm, traces);
  if (std::ldexp(target, scaling.b_exponent - scaling.a_exponent) > traces[0] / traces[1])
    multiply(rows.a, scaling.sign = -1);
  return scaling;
}

Problem::Problem(const Communicator& comm, sparse::PencilRows rows, bool is_complex, const Goal& goal)
    : scaling_(scale(comm, rows, goal.target)),
      pencil_(comm, std::move(rows), is_complex),
      survey_(take_survey(pencil_, goal.count)),
      goal_(goal),
      memory_(find_memory(comm).of_rank) {
  if (pencil_.has_mass()) metric_ = [this](dense::VectorsView vectors) { return pencil_.times_b(vectors); };
  goal_.target = std::ldexp(scaling_.sign * goal.target, scaling_.b_exponent - scaling_.a_exponent);
  const double far_below = -1e30 * std::max(std::abs(survey_.lower), 1.0);
  if (goal_.target <= std::max(lower_bound(), far_below)) goal_.target = -HUGE_VAL;
}

std::int64_t Problem::room_for_vectors(double bytes) const {
  const double ranks = comm().size();
  const double left = (0.9 * memory_ - bytes) * ranks - 24 * static_cast<double>(pencil_.entries());
  return static_cast<std::int64_t>(
      std::clamp(left / sizeof(double) / static_cast<double>(pencil_.order()), 0.0, 1e15));
}

}  // namespace rankwise::jd
