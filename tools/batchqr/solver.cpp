#include "batchqr/solver.hpp"

#include "sparse/spqr.hpp"

namespace rankwise::batchqr {
namespace {

using sparse::batch_size;

/// METIS pays for itself on one system where Cholesky would take this many flops for each entry.
constexpr double dissect_above = 20'000;

constexpr Value not_a_number(NAN, NAN);

/// One row stands for all.
Range rows_for(const ComplexRows& rows, Range systems) { return rows.size() == 1 ? Range{0, 1} : systems; }

bool has_imaginary_part(const ComplexRows& rows, Range systems) {
  const Range chosen = rows_for(rows, systems);
  return std::any_of(rows.values.data() + chosen.begin * rows.width,
                     rows.values.data() + chosen.end * rows.width,
                     [](Value value) { return value.imag() != 0; });
}

/// Spare lanes repeat the last row.
void to_lines(const ComplexRows& rows, Range systems, bool is_complex, double* lines) {
  const Range chosen = rows_for(rows, systems);
  std::array<const Value*, batch_size> from{};
  for (int lane = 0; lane < batch_size; ++lane)
    from[lane] = rows.row(std::min(chosen.begin + lane, chosen.end - 1)).data();
  for (std::size_t k = 0; k < rows.width; ++k) {
    for (const Value* row : from) *lines++ = row[k].real();
    if (!is_complex) continue;
    for (const Value* row : from) *lines++ = row[k].imag();
  }
}

template <class T>
std::vector<T> row_as(const ComplexRows& rows, std::int64_t system) {
  const std::int64_t index = rows_for(rows, {system, system + 1}).begin;
  std::vector<T> values(rows.width);
  if constexpr (std::is_same_v<T, Value>) {
    std::ranges::copy(rows.row(index), values.begin());
  } else {
    std::ranges::transform(rows.row(index), values.begin(), [](Value value) { return value.real(); });
  }
  return values;
}

}  // namespace

struct Solver::Systems {
  const ComplexRows& parameters;
  const ComplexRows& sides;
  ComplexRows& solutions;
  Range chosen;
  int sweeps = 0;
  std::array<double, batch_size> estimates{};

  /// Whether a system's new solution is the one to keep. After balancing it must be clearly better.
  bool keeps(std::int64_t lane, double estimate) {
    if (sweeps > 0 && !(sparse::means_doubtful(estimates[lane]) && estimate < estimates[lane] / 100))
      return false;
    estimates[lane] = std::isnan(estimate) ? INFINITY : estimate;
    return true;
  }
};

Solver::Solver(const Family& family, std::int64_t systems, double memory, Job& job)
    : family_(family),
      memory_(memory),
      job_(job),
      plan_(family.pattern,
            sparse::find_supernodes(family.pattern, sparse::Factor::qr,
                                    dissect_above / static_cast<double>(systems)),
            1) {
  job.record("r_entries", static_cast<double>(plan_.r_entries));
  job.record("flops_per_system", plan_.flops);
}

/// Times are in nanoseconds, as measured on one processor; only their ratio counts.
bool Solver::prefers_batch(std::int64_t count, bool is_complex) const {
  const auto front_bytes = static_cast<double>(plan_.front_size * batch_size * sizeof(double));
  const double in_batch = batch_size * plan_.flops / (front_bytes < 24e6 ? 33 : 18);
  const double one_by_one =
      static_cast<double>(count) *
      (plan_.flops / 60 + static_cast<double>(30 * plan_.r_entries + 500 * plan_.pattern.columns));
  return in_batch < one_by_one && sparse::BatchedQr::bytes_needed(plan_, is_complex) < memory_;
}

void Solver::solve_batch(Systems& systems, bool is_complex) {
  if (!batch_ || batch_is_complex_ != is_complex) batch_.emplace(plan_, batch_is_complex_ = is_complex);
  const std::int64_t step = is_complex ? 2 * batch_size : batch_size;
  parameter_lines_.resize(family_.parameters * step);
  to_lines(systems.parameters, systems.chosen, is_complex, parameter_lines_.data());
  write_entries<batch_size>(family_, is_complex, parameter_lines_.data(), batch_->values());
  to_lines(systems.sides, systems.chosen, is_complex, batch_->side(0));
  const std::array<double, batch_size> estimates = batch_->solve(systems.sweeps);
  for (std::int64_t lane = 0; lane < systems.chosen.size(); ++lane) {
    if (!systems.keeps(lane, estimates[lane])) continue;
    const double* line = batch_->solution(0) + lane;
    for (Value& value : systems.solutions.row(systems.chosen.begin + lane)) {
      value = Value(line[0], is_complex ? line[batch_size] : 0);
      line += step;
    }
  }
}

template <class T>
void Solver::solve_each(Systems& systems) {
  for (std::int64_t system = systems.chosen.begin; system < systems.chosen.end; ++system) {
    const std::int64_t lane = system - systems.chosen.begin;
    if (systems.sweeps > 0 && !sparse::means_doubtful(systems.estimates[lane])) continue;
    std::vector<T> values(family_.pattern.entries());
    write_entries<1>(family_, std::is_same_v<T, Value>,
                     reinterpret_cast<const double*>(row_as<T>(systems.parameters, system).data()),
                     reinterpret_cast<double*>(values.data()));
    const auto solution =
        sparse::solve_by_spqr(plan_, std::move(values), row_as<T>(systems.sides, system), systems.sweeps);
    if (systems.keeps(lane, solution.estimate))
      std::ranges::copy(solution.unknowns, systems.solutions.row(system).begin());
  }
}

void Solver::solve_some(Systems& systems) {
  const bool is_complex = family_.is_complex || has_imaginary_part(systems.parameters, systems.chosen) ||
                          has_imaginary_part(systems.sides, systems.chosen);
  const bool in_batch = prefers_batch(systems.chosen.size(), is_complex);
  job_.count(in_batch ? "systems_in_batches" : "systems_by_spqr", systems.chosen.size());
  for (const int sweeps : {0, sparse::balancing_sweeps}) {
    systems.sweeps = sweeps;
    if (in_batch) {
      solve_batch(systems, is_complex);
    } else {
      is_complex ? solve_each<Value>(systems) : solve_each<double>(systems);
    }
    const bool is_square = family_.pattern.rows() == family_.pattern.columns;
    const auto doubtful = std::ranges::count_if(systems.estimates, sparse::means_doubtful);
    if (!is_square || doubtful == 0) break;
    if (sweeps == 0) job_.count("balanced_systems", doubtful);
  }
  for (std::int64_t lane = 0; lane < systems.chosen.size(); ++lane) {
    if (sparse::means_singular(systems.estimates[lane]))
      std::ranges::fill(systems.solutions.row(systems.chosen.begin + lane), not_a_number);
  }
}

ComplexRows Solver::solve(const ComplexRows& parameters, const ComplexRows& sides) {
  ComplexRows solutions(parameters.size(), family_.pattern.columns);
  if (plan_.is_singular) std::ranges::fill(solutions.values, not_a_number);
  const auto count = static_cast<std::int64_t>(plan_.is_singular ? 0 : parameters.size());
  for (std::int64_t first = 0; first < count; first += batch_size) {
    Systems systems{parameters, sides, solutions, {first, std::min(first + batch_size, count)}};
    solve_some(systems);
  }
  return solutions;
}

}  // namespace rankwise::batchqr
