#include "batchqr/solver.hpp"

#include <bit>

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
void write_row(const ComplexRows& rows, std::int64_t system, T* to) {
  const auto row = rows.row(rows_for(rows, {system, system + 1}).begin);
  if constexpr (std::is_same_v<T, Value>) {
    std::ranges::copy(row, to);
  } else {
    std::ranges::transform(row, to, [](Value value) { return value.real(); });
  }
}

template <class T>
void write_matrix(const Family& family, const ComplexRows& parameters, std::int64_t system, T* to) {
  std::vector<T> own(parameters.width);
  write_row(parameters, system, own.data());
  write_entries<1>(family, std::is_same_v<T, Value>, reinterpret_cast<const double*>(own.data()),
                   reinterpret_cast<double*>(to));
}

}  // namespace

struct Solver::Systems {
  const ComplexRows& parameters;
  const ComplexRows& sides;
  ComplexRows& solutions;
  Range chosen;
  int sweeps = 0;
  std::vector<double> estimates = std::vector<double>(chosen.size());

  /// The lanes that this pass is for.
  std::vector<std::int64_t> open_lanes() const {
    std::vector<std::int64_t> lanes;
    for (std::int64_t lane = 0; lane < chosen.size(); ++lane) {
      if (sweeps == 0 || sparse::means_doubtful(estimates[lane])) lanes.push_back(lane);
    }
    return lanes;
  }

  /// Whether a system's new solution is the one to keep. After balancing it must be clearly better.
  bool keeps(std::int64_t lane, double estimate) {
    if (sweeps > 0 && !(sparse::means_doubtful(estimates[lane]) && estimate < estimates[lane] / 100))
      return false;
    estimates[lane] = std::isnan(estimate) ? INFINITY : estimate;
    return true;
  }
};

Solver::Solver(const Family& family, std::int64_t systems, double memory, Job& job, const cuda::Gpu* gpu)
    : family_(family),
      memory_(memory),
      job_(job),
      gpu_(gpu),
      plan_(family.pattern,
            sparse::find_supernodes(family.pattern, sparse::Factor::qr,
                                    dissect_above / static_cast<double>(systems)),
            1) {
  job.record("r_entries", static_cast<double>(plan_.r_entries));
  job.record("flops_per_system", plan_.flops);
}

/// About a megabyte of numbers and at least a batch. A GPU needs a thousand systems to be busy, and more if
/// they are small.
std::int64_t Solver::systems_at_once(const Family& family, bool on_gpu, double memory) {
  const auto numbers = static_cast<std::int64_t>(family.parameters) + family.pattern.rows();
  if (!on_gpu) return round_up((1 << 16) / numbers + 1, batch_size);
  const auto bytes = static_cast<double>((3 * numbers + family.pattern.entries()) * sizeof(Value));
  const double wanted = std::min(std::max(1024.0, 0x1p27 / bytes), std::max(1.0, memory / bytes));
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(wanted)));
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
  for (const std::int64_t lane : systems.open_lanes()) {
    const std::int64_t system = systems.chosen.begin + lane;
    std::vector<T> values(family_.pattern.entries());
    std::vector<T> side(family_.pattern.rows());
    write_matrix(family_, systems.parameters, system, values.data());
    write_row(systems.sides, system, side.data());
    const auto solution = sparse::solve_by_spqr(plan_, std::move(values), std::move(side), systems.sweeps);
    if (systems.keeps(lane, solution.estimate))
      std::ranges::copy(solution.unknowns, systems.solutions.row(system).begin());
  }
}

template <class T>
void Solver::solve_on_gpu(Systems& systems) {
  constexpr bool is_complex = std::is_same_v<T, Value>;
  if (batch_is_complex_ != is_complex) on_gpu_.reset();
  if (!on_gpu_) on_gpu_ = gpu_->system_solver(plan_, batch_is_complex_ = is_complex);
  const sparse::Pattern& pattern = family_.pattern;
  const std::vector<std::int64_t> lanes = systems.open_lanes();
  const auto room_for = [&](std::int64_t length) {
    return LargeArray<double>(lanes.size() * length * (is_complex ? 2 : 1));
  };
  const auto numbers_in = [](LargeArray<double>& array) { return reinterpret_cast<T*>(array.data()); };
  auto values = room_for(pattern.entries());
  auto sides = room_for(pattern.rows());
  auto solutions = room_for(pattern.columns);
  std::vector<double> estimates(lanes.size());
  for (std::size_t k = 0; k < lanes.size(); ++k) {
    write_matrix(family_, systems.parameters, systems.chosen.begin + lanes[k],
                 numbers_in(values) + k * pattern.entries());
    write_row(systems.sides, systems.chosen.begin + lanes[k], numbers_in(sides) + k * pattern.rows());
  }
  on_gpu_->solve({values, sides, solutions, estimates}, systems.sweeps);
  for (std::size_t k = 0; k < lanes.size(); ++k) {
    if (systems.keeps(lanes[k], estimates[k]))
      std::copy_n(numbers_in(solutions) + k * pattern.columns, pattern.columns,
                  systems.solutions.row(systems.chosen.begin + lanes[k]).begin());
  }
}

void Solver::solve_some(Systems& systems) {
  const bool is_complex = family_.is_complex || has_imaginary_part(systems.parameters, systems.chosen) ||
                          has_imaginary_part(systems.sides, systems.chosen);
  const bool in_batch = prefers_batch(systems.chosen.size(), is_complex);
  job_.count(gpu_ != nullptr ? "systems_on_gpu"
             : in_batch      ? "systems_in_batches"
                             : "systems_by_spqr",
             systems.chosen.size());
  for (const int sweeps : {0, sparse::balancing_sweeps}) {
    systems.sweeps = sweeps;
    if (gpu_ != nullptr) {
      is_complex ? solve_on_gpu<Value>(systems) : solve_on_gpu<double>(systems);
    } else if (in_batch) {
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
  const std::int64_t step = gpu_ != nullptr ? count : batch_size;
  for (std::int64_t first = 0; first < count; first += step) {
    Systems systems{parameters, sides, solutions, {first, std::min(first + step, count)}};
    solve_some(systems);
  }
  return solutions;
}

}  // namespace rankwise::batchqr
