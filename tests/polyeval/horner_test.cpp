#include "polyeval/horner.hpp"

#include <array>
#include <cmath>

#include "support/properties.hpp"
#include "support/targets.hpp"

namespace rankwise::polyeval {
namespace {

std::vector<double> pick_reals(int most) {
  std::vector<double> values(test::pick(0, most));
  for (double& value : values) value = test::pick(-1000, 1000) / 999.0;
  return values;
}

double plain_horner(const std::vector<double>& coefficients, double x) {
  double value = 0;
  for (std::size_t k = coefficients.size(); k-- > 0;) value = value * x + coefficients[k];
  return value;
}

RC_GTEST_PROP(Horner, AtPointsIsThePlainRule, ()) {
  const std::vector<double> coefficients = pick_reals(30);
  const std::vector<double> points = pick_reals(150);
  const std::vector<double> values = test::same_on_all_targets([&] {
    std::vector<double> found(points.size());
    horner_at_points(coefficients, points, found);
    return found;
  });
  for (std::size_t k = 0; k < points.size(); ++k)
    RC_ASSERT(values[k] == plain_horner(coefficients, points[k]));
}

RC_GTEST_PROP(Horner, InLanesIsCloseToThePlainRule, ()) {
  const std::vector<double> coefficients = pick_reals(400);
  const double x = test::pick(-1000, 1000) / 1000.0;
  std::array<double, 7> squares{};
  for (int level = 0; level < 7; ++level) squares[level] = std::pow(x, 1 << level);
  const double value = test::same_on_all_targets([&] { return horner_in_lanes(coefficients, squares); });
  RC_ASSERT(std::abs(value - plain_horner(coefficients, x)) < 1e-12);
}

}  // namespace
}  // namespace rankwise::polyeval
