// The cheapest test that settles it: the diagonal, its dominance, a factorisation, or the least eigenvalue of
// the matrix relative to its diagonal.
#include "jd/mass.hpp"

#include <fmt/core.h>

#include "jd/solve.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

constexpr double least_eigenvalue = 1e-13;

/// The mass matrix in A's place, and its diagonal in B's.
sparse::PencilRows against_diagonal(const Communicator& comm, const Input& input) {
  const std::int64_t parts = input.is_complex ? 2 : 1;
  const std::int64_t first_row = block_range(input.order, comm.size(), comm.rank()).begin * parts;
  const sparse::Pattern& pattern = input.rows.pattern;
  sparse::PencilRows rows{{pattern.columns}};
  for (std::int64_t row = 0; row < pattern.rows(); ++row) {
    for (std::int64_t at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at) {
      const bool on_diagonal = pattern.indices[at] == first_row + row;
      const double value = input.rows.b[at];
      if (on_diagonal && value <= 0)
        throw bad_input(
            fmt::format("{0}: entry ({1}, {1}) is not above zero, so the mass matrix is not positive "
                        "definite; correct it",
                        input.mass_name, (first_row + row) / parts + 1));
      if (value == 0) continue;
      rows.pattern.indices.push_back(pattern.indices[at]);
      rows.a.push_back(value);
      rows.b.push_back(on_diagonal ? value : 0);
    }
    rows.pattern.end_row();
  }
  return rows;
}

/// From 1, as the user counts.
std::int64_t heaviest_row(Problem& problem, const double* column) {
  struct Weight {
    double size = 0;
    std::int64_t row = 0;
  } own;
  for (std::int64_t row = 0; row < problem.space().own_rows(); ++row) {
    const double size = std::abs(column[row * dense::strip_width]) * std::sqrt(problem.survey().b_norms[row]);
    if (size > 1.001 * own.size) own = {size, problem.pencil().rows().begin + row};
  }
  Weight best;
  for (const Weight weight : all_gather(problem.comm(), own))
    best = weight.size > 1.001 * best.size ? weight : best;
  return best.row / (problem.pencil().is_complex() ? 2 : 1) + 1;
}

}  // namespace

void check_mass(const Communicator& comm, const Input& input) {
  if (input.mass_name.empty()) return;
  Problem problem(comm, agree(comm, [&] { return against_diagonal(comm, input); }), input.is_complex,
                  {.count = 1, .tolerance = 0.02});
  if (problem.user_value(problem.lower_bound()) > least_eigenvalue) return;
  Choice choice(problem, {});
  sparse::ShiftedSolver* solver = choice.cheap_solver();
  if (solver != nullptr && solver->factor(least_eigenvalue / problem.user_value(1), false) == 0) return;

  Job silent;
  const Solution solution = solve(problem, {}, silent);
  const Pair& least = solution.pairs.list.front();
  if (problem.user_value(least.value) > least_eigenvalue) return;
  throw bad_input(
      fmt::format("{}: the mass matrix is not positive definite, most clearly around row {}; correct it",
                  input.mass_name, heaviest_row(problem, solution.pairs.vectors.column(least.column))));
}

}  // namespace rankwise::jd
