#include "jd/davidson.hpp"

namespace rankwise::jd {
namespace {

/// Falls as the pairs converge. A limit that is relative to a changing value would hide that.
double distance_left(std::span<const Pair> pairs) {
  double sum = 0;
  for (const Pair& pair : pairs) sum += std::log(std::max(pair.residual, pair.limit) + 1e-300);
  return sum;
}

}  // namespace

/// Residuals that have stopped falling, at a level that rounding explains, are as low as they will go.
void Davidson::settle_for_floor(std::int64_t wanted) {
  is_at_floor_ |= std::ranges::all_of(pairs_.first(wanted), [](const Pair& pair) {
    return pair.is_converged() || pair.residual <= pair.floor;
  });
  if (!is_at_floor_) return;
  for (Pair& pair : pairs_.list) pair.limit = std::max(pair.limit, pair.floor);
}

bool Davidson::solve_whole() {
  const std::int64_t wanted = problem_.goal().count;
  course_.emplace_back("dense");
  pairs_ = extract_pairs(problem_, problem_.space().identity(),
                         std::min(2 * wanted, problem_.space().dimension()));
  is_at_floor_ = true;
  settle_for_floor(wanted);
  return std::ranges::none_of(pairs_.first(wanted), is_open);
}

void Davidson::advance(const Demand& demand) {
  dense::VectorSpace& space = problem_.space();
  Method& method = choice_.method_for(pairs_, demand);
  if (course_.empty() || course_.back() != method.name()) course_.push_back(method.name());
  patience_ = method.patience();
  Extension extension = method.extend(pairs_, demand);
  iterations_ += extension.iterations;
  iterations_left_ -= extension.iterations;

  const std::int64_t count = extension.replaces ? extension.vectors.count : pairs_.size();
  dense::Vectors earlier = std::exchange(earlier_, {});
  if (!extension.replaces) {
    std::vector<std::int64_t> extended = columns_where(pairs_.list, is_open);
    extended.resize(std::min(extension.vectors.count, std::ssize(extended)));
    earlier_ = space.select(pairs_.vectors, extended);
    space.append(pairs_.vectors, std::move(extension.vectors));
    space.append(pairs_.vectors, std::move(earlier));
    space.truncate(pairs_.vectors, std::min(pairs_.vectors.count, space.dimension()));
    extension.vectors = std::move(pairs_.vectors);
  }
  pairs_ = {};
  pairs_ = extract_pairs(problem_, std::move(extension.vectors), count);
}

bool Davidson::iterate(std::int64_t wanted) {
  const std::int64_t count = problem_.goal().count;
  const std::int64_t first_iteration = iterations_;
  double best = INFINITY;
  for (int stalls = 0; iterations_left_ > 0 && stalls < patience_;) {
    advance({wanted, iterations_left_, stalls});
    const double left = distance_left(pairs_.first(wanted));
    stalls = left < best - 0.3 ? 0 : stalls + 1;
    if (stalls == 0) best = left;
    if ((stalls > 0 && std::ranges::any_of(pairs_.first(wanted), is_open)) || is_at_floor_)
      settle_for_floor(wanted);

    // A pair beyond the goal's need only be clear of them.
    const double edge = problem_.reach(pairs_.list[count - 1].value);
    const auto limit_of = [&](const Pair& pair) {
      return std::max(pair.limit, 0.05 * (problem_.reach(pair.value) - edge) * pair.weight);
    };
    const auto open = std::ranges::count_if(pairs_.first(wanted),
                                            [&](const Pair& pair) { return pair.residual > limit_of(pair); });
    job_.progress(static_cast<double>(wanted - open), static_cast<double>(wanted), "eigenvalues");
    // Random vectors can look converged where most eigenvalues are equal.
    if (open == 0 && (wanted == count || iterations_ > first_iteration + 2)) return true;
    pairs_.list[wanted - 1].limit = limit_of(pairs_.list[wanted - 1]);
  }
  return false;
}

bool Davidson::converge() {
  pairs_ = {};
  is_at_floor_ = false;
  return iterate(problem_.goal().count);
}

bool Davidson::restart() {
  const std::int64_t count = problem_.goal().count;
  const std::int64_t found = std::min(std::ranges::find_if(pairs_.list, is_open) - pairs_.list.begin(),
                                      2 * count + dense::strip_width);
  pairs_.list.resize(found);
  pairs_.residuals = {};
  pairs_.vectors = problem_.space().select(pairs_.vectors, columns_where(pairs_.list, &Pair::is_converged));
  for (std::int64_t j = 0; j < found; ++j) pairs_.list[j].column = j;
  earlier_ = {};
  return iterate(found + 1);
}

}  // namespace rankwise::jd
