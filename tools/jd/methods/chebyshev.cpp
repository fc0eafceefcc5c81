#include "jd/methods/chebyshev.hpp"

namespace rankwise::jd {
namespace {

constexpr std::int64_t group = dense::line_width<float>;
constexpr double degree_limit = 30'000;

/// Floats blur the spectrum by 1e-7 of its width, which must be far less than the gap that a filter works
/// with.
constexpr double least_gap_for_floats = 1e-5;

const Pair& slowest_of(const Pairs& pairs, const Demand& demand) {
  const std::span<const Pair> wanted = pairs.first(demand.wanted);
  const auto found = std::find_if(wanted.rbegin(), wanted.rend(), is_open);
  return found != wanted.rend() ? *found : wanted.back();
}

double worst_excess(const Pairs& pairs, const Demand& demand) {
  return std::ranges::max(pairs.first(demand.wanted), {}, &Pair::excess).excess();
}

/// How fast the filter's logarithm grows with its degree, below its interval.
double rate_at(const Filter& filter, double value) {
  return std::acosh(std::max(-filter.mapped(value), 1.0));
}

void set_degree(Filter& filter, double degree) {
  filter.coefficients.assign(static_cast<std::size_t>(std::clamp(std::ceil(degree), 2.0, degree_limit)) + 1,
                             0);
  filter.coefficients.back() = 1;
}

/// Wide enough for any matrix, even a multiple of the identity.
Filter over_spectrum(const Survey& survey) {
  const double spare = 1e-6 * (survey.upper - survey.lower) + 1e-12 * std::abs(survey.upper) + 1e-100;
  return {survey.lower - spare, survey.upper + spare};
}

}  // namespace

Chebyshev::Plan Chebyshev::plan_end(const Pairs& pairs, const Pair& slowest, double excess) const {
  Filter filter = over_spectrum(problem_.survey());
  const double bottom = filter.low;
  const double width = filter.high - slowest.value;
  // A multiple eigenvalue may fill the block, so the last value is not always above the slowest.
  const double gap = std::clamp(pairs.list.back().value - slowest.value,
                                width * std::pow(1.5 / history_.resolution, 2), 0.9 * width);
  filter.low = slowest.value + gap;
  filter.needs_doubles = gap < least_gap_for_floats * width;
  const double digits =
      filter.needs_doubles ? 24 : 12;  // natural logarithms, of what the arithmetic can resolve

  const double rate = rate_at(filter, slowest.value);
  double degree = std::min(history_.most_degree, std::min(std::log(6 * excess), digits) / rate);
  // The lowest eigenvectors grow fastest, from what the others still have of them or from rounding.
  for (const Pair* pair = pairs.list.data(); pair <= &slowest; ++pair) {
    const double own_rate = rate_at(filter, std::max(pair->value - pair->error(), bottom));
    const double purity = std::clamp(std::log((filter.low - pair->value) / pair->error()), 0.0, digits);
    degree = std::min(degree, (digits + purity) / std::max(own_rate - rate, 1e-9));
  }
  // One that has not shown yet must not overflow a float. After two filters, any such has.
  const bool knows_lowest = history_.filters >= 2 || pairs.list.front().is_converged();
  set_degree(filter, knows_lowest ? degree : std::min(degree, 60 / rate_at(filter, bottom)));
  return {filter, rate};
}

/// A peak in the angle, under the window exp(beta sqrt(1 - z^2)), which is much like Kaiser's.
Chebyshev::Plan Chebyshev::plan_interior(const Pairs& pairs, const Pair& slowest, int stalls) const {
  constexpr double beta = 8;
  Filter filter = over_spectrum(problem_.survey());
  const double target = problem_.goal().target;
  // Mixtures of far eigenvectors ask for a wide peak, which then keeps them mixed.
  const double radius =
      std::max((nearness(problem_, pairs, pairs.list.back()) - target) / std::max(stalls - 1, 1),
               1.3 * std::abs(slowest.value - target));
  const auto angle_of = [&](double value) { return std::acos(std::clamp(filter.mapped(value), -1.0, 1.0)); };
  const double half_angle =
      std::max((angle_of(target - radius) - angle_of(target + radius)) / 2, beta / degree_limit);
  const double centre = angle_of(target + radius) + half_angle;
  set_degree(filter, std::min(beta / half_angle, history_.most_degree));
  filter.needs_doubles = radius < least_gap_for_floats * (filter.high - filter.low);
  for (std::int64_t k = 0; k <= filter.degree(); ++k) {
    const double z = static_cast<double>(k) / static_cast<double>(filter.degree() + 1);
    filter.coefficients[k] = std::exp(beta * (std::sqrt(1 - z * z) - 1)) *
                             std::cos(static_cast<double>(k) * centre) * (k == 0 ? 0.5 : 1);
  }
  return {filter, half_angle / 2};
}

Chebyshev::Plan Chebyshev::plan(const Pairs& pairs, const Demand& demand) const {
  const Pair& slowest = slowest_of(pairs, demand);
  return pairs.is_interior || has_been_interior_ ? plan_interior(pairs, slowest, demand.stalls)
                                                 : plan_end(pairs, slowest, worst_excess(pairs, demand));
}

double Chebyshev::products_left(const Pairs& pairs, const Demand& demand) const {
  if (pairs.size() < demand.wanted || (history_.filters < 3 && !pairs.is_interior)) return 0;
  const Plan next = plan(pairs, demand);
  // Deep inside, where the target is crossed at once, the mean spacing says more than the first residuals.
  const double mean_rate =
      0.5 * static_cast<double>(pairs.size()) / static_cast<double>(problem_.space().dimension());
  const double rate = history_.filters < 3 ? std::min(next.rate, mean_rate) : next.rate;
  const std::int64_t groups = round_up(pairs.size(), group) / group * (next.filter.needs_doubles ? 2 : 1);
  return std::log(worst_excess(pairs, demand)) / rate * static_cast<double>(groups);
}

/// An approximate inverse of A - value D, with one value below all the pairs' so that it is definite.
Extension Chebyshev::precondition(const Pairs& pairs, const Demand& demand) {
  const auto [least, most] = std::ranges::minmax(pairs.list, {}, &Pair::value);
  Filter filter = over_spectrum(problem_.survey());
  const double bottom = filter.low;
  filter.high = std::max(filter.high, most.value + 2 * (most.value - bottom));
  filter.low = std::max(most.value, least.value + 1e-7 * (filter.high - bottom));
  filter.needs_doubles = true;
  set_degree(filter, std::min(2.5 / rate_at(filter, least.value), 200 / rate_at(filter, bottom)));

  const std::vector<std::int64_t> columns =
      columns_where(pairs.first(round_up(demand.wanted + 2, dense::strip_width)), is_open);
  const dense::Vectors residuals = problem_.space().select(pairs.residuals, columns);
  std::vector<Pair> units;
  for (std::int64_t j = 0; j < residuals.count; ++j) units.push_back({j, least.value, 1, 1, 0, 0});
  dense::Vectors corrections = problem_.space().zeros(residuals.count);
  runner_.apply(filter, units, residuals, /*keeps_vectors=*/false, corrections);
  return {std::move(corrections), /*replaces=*/false};
}

/// A cluster that reaches beyond the block holds back its members in it.
bool Chebyshev::should_widen(const Pairs& pairs, const Demand& demand) const {
  const std::int64_t most = std::min(
      {problem_.space().dimension() / 2, 4 * demand.wanted + 6 * group, problem_.room_for_vectors() / 4});
  if (history_.filters_at_width < 5 || pairs.size() + group > most) return false;
  const auto near = [&](const Pair& pair) { return nearness(problem_, pairs, pair); };
  const double last = near(pairs.list.back());
  const bool is_crowded = last - near(slowest_of(pairs, demand)) <
                          (pairs.is_interior ? 0.15 : 0.01) * (last - near(pairs.list.front()));
  return demand.stalls >= 3 || (is_crowded && history_.resolution > 100 && worst_excess(pairs, demand) > 1e3);
}

Extension Chebyshev::extend(Pairs& pairs, const Demand& demand) {
  if (pairs.size() < demand.wanted) {
    history_ = {};
    const std::int64_t missing = demand.wanted - pairs.size();
    return with_random_vectors(problem_, pairs,
                               round_up(missing + std::max<std::int64_t>(4, missing / 4), group));
  }
  if (should_widen(pairs, demand)) {
    history_.filters_at_width = 0;
    return with_random_vectors(problem_, pairs, group);
  }
  has_been_interior_ |= pairs.is_interior;
  ++history_.filters_at_width;
  if (!problem_.survey().has_diagonal_mass) {
    ++history_.filters;
    return precondition(pairs, demand);
  }
  const double residual = slowest_of(pairs, demand).residual;
  if (residual > history_.expected_residual)
    history_.resolution = std::min(3 * history_.resolution, degree_limit);
  const Plan next = plan(pairs, demand);
  const auto degree = static_cast<double>(next.filter.degree());
  ++history_.filters;
  history_.most_degree = 3 * degree;
  history_.expected_residual = residual * std::exp(-0.6 * degree * next.rate);

  // Converged pairs are filtered too where they fill spare lanes.
  const std::int64_t open = pairs.list.end() - std::ranges::find_if(pairs.list, is_open);
  const std::int64_t count = std::min(round_up(std::max<std::int64_t>(open, 1), group), pairs.size());
  runner_.apply(next.filter, std::span(pairs.list).last(count), pairs.residuals, /*keeps_vectors=*/true,
                pairs.vectors);
  return {std::move(pairs.vectors)};
}

}  // namespace rankwise::jd
