// Horner's rule on vectors, without fused operations. The results do not depend on the vector width.
#pragma once

#include <span>

namespace rankwise::polyeval {

constexpr int horner_lanes = 64;

/// The plain rule at each point.
void horner_at_points(std::span<const double> coefficients, std::span<const double> points,
                      std::span<double> values);

/// The rule in x^64 on each of 64 interleaved polynomials, which are then added up (Dorn, "Generalizations of
/// Horner's rule for polynomial evaluation", 1962). `squares` holds x, x^2, x^4 and so on up to x^64.
double horner_in_lanes(std::span<const double> coefficients, std::span<const double, 7> squares);

}  // namespace rankwise::polyeval
