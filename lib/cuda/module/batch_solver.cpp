#include "cuda/module/batch_solver.hpp"

#include <bit>
#include <utility>

namespace rankwise::cuda {
namespace {

constexpr std::int64_t most_lanes = 32;
constexpr double most_groups = 65535;  // a grid's second dimension

/// As many as still leave nearly every multiprocessor a group when only one front is ready.
int lanes_for(std::int64_t count) {
  const std::int64_t groups = std::bit_floor<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount));
  return static_cast<int>(
      std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(count / groups, 1, most_lanes)));
}

}  // namespace

std::int64_t numbers_per_system(sparse::QrArrays<std::int64_t> lengths) {
  return sparse::total_of(lengths) + lengths.values + lengths.sides + lengths.solutions + 1;
}

template <class T>
const T* BatchSolver::keep(const std::vector<T>& values) {
  return static_cast<const T*>(plan_arrays_.emplace_back(to_device(values)).get());
}

BatchSolver::BatchSolver(const sparse::QrPlan& plan, bool is_complex, double most_bytes) {
  sparse::QrLevels levels(plan);
  batch_.plan = sparse::view_of(plan, [&](const auto& values) { return keep(values); });
  batch_.plan.fronts = keep(levels.fronts);
  batch_.rooms = keep(levels.rooms);
  batch_.is_complex = is_complex;
  batch_.offsets = levels.lengths.map(
      [&](std::int64_t length) { return std::exchange(batch_.work_numbers, batch_.work_numbers + length); });
  describe_levels(levels);

  const int parts = is_complex ? 2 : 1;
  doubles_ = levels.lengths.map([&](std::int64_t length) { return parts * length; });
  work_doubles_ = numbers_per_system(doubles_);
  const double fitting = most_bytes / static_cast<double>(work_doubles_ * sizeof(double));
  capacity_ = static_cast<std::int64_t>(std::clamp(fitting, 1.0, most_groups));
}

void BatchSolver::describe_levels(const sparse::QrLevels& levels) {
  const sparse::Index* members = keep(levels.members.indices);
  for (std::int64_t depth = 0; depth < levels.members.rows(); ++depth) {
    FrontLevel level{members + levels.members.starts[depth], 0, 0, 0, 0};
    for (const sparse::Index index : levels.members.row(depth)) {
      const sparse::Front& front = levels.fronts[index];
      ++level.count;
      level.widest = std::max(level.widest, front.columns + batch_.plan.sides);
      level.most_pivots = std::max(level.most_pivots, front.pivots);
      level.largest_room = std::max(level.largest_room, sparse::room_for(front, batch_.plan.sides));
    }
    levels_.push_back(level);
  }
}

void BatchSolver::make_room(std::int64_t count) {
  if (count <= room_) return;
  memory_.reset();
  memory_ = allocate<double>(count * work_doubles_);
  room_ = count;
  batch_.values = memory_.get();
  batch_.sides = batch_.values + count * doubles_.values;
  batch_.solutions = batch_.sides + count * doubles_.sides;
  batch_.work = batch_.solutions + count * doubles_.solutions;
  batch_.estimates = batch_.values + count * (work_doubles_ - 1);
}

void BatchSolver::upload(const Systems& systems, Range part) {
  batch_.count = static_cast<int>(part.size());
  batch_.lanes = lanes_for(part.size());
  make_room(round_up(part.size(), batch_.lanes));
  copy(systems.values.data() + part.begin * doubles_.values, part.size() * doubles_.values, batch_.values);
  copy(systems.sides.data() + part.begin * doubles_.sides, part.size() * doubles_.sides, batch_.sides);
}

void BatchSolver::download(const Systems& systems, Range part) const {
  copy(batch_.solutions, part.size() * doubles_.solutions,
       systems.solutions.data() + part.begin * doubles_.solutions);
  copy(batch_.estimates, part.size(), systems.estimates.data() + part.begin);
}

std::vector<Range> BatchSolver::parts_of(std::int64_t count) const {
  std::vector<Range> parts;
  const auto needed = static_cast<int>((count + capacity_ - 1) / capacity_);
  for (int index = 0; index < needed; ++index) parts.push_back(block_range(count, needed, index));
  return parts;
}

void BatchSolver::solve(const Systems& systems, int balancing_sweeps) {
  for (const Range part : parts_of(std::ssize(systems.estimates))) {
    upload(systems, part);
    solve_uploaded(balancing_sweeps);
    download(systems, part);
  }
}

}  // namespace rankwise::cuda
