// Every rank holds the matrix, and the systems are dealt out in rounds. Right-hand sides and solutions have a
// column for each system, so they are spread by rows and turned round on the way to the solvers and back.
#include "batchqr/batchqr.hpp"

#include <fmt/format.h>

#include "batchqr/solver.hpp"
#include "batchqr/tables.hpp"
#include "cuda/load.hpp"
#include "io/table/market_reader.hpp"
#include "job/memory.hpp"

namespace rankwise::batchqr {
namespace {

StoredMatrix read_matrix(const Communicator& comm, Job& job, const std::string& path) {
  const auto phase = job.enter(Phase::read);
  SharedInput input(comm, path);
  MarketReader reader(comm, job, input);
  return {input.name(), reader.shape(), reader.read_stored()};
}

void check_shape(const StoredMatrix& matrix) {
  const MatrixShape& shape = matrix.shape;
  if (shape.columns == 0) throw bad_input(matrix.name + ": the matrix has no columns; give one that has");
  if (shape.rows >= shape.columns) return;
  throw bad_input(
      fmt::format("{}: the matrix has {} rows and {} columns, so no solution is unique; give at least as "
                  "many rows as columns",
                  matrix.name, shape.rows, shape.columns));
}

/// This rank's `block_range` of the rows.
ComplexRows read_right_sides(RowStream& stream, const StoredMatrix& matrix) {
  const std::int64_t rows = stream.read_until(INT64_MAX);
  if (rows != matrix.shape.rows) {
    throw bad_input(fmt::format("{}: there are {} rows, but {} has {}; give a row for each", stream.name(),
                                rows, matrix.name, matrix.shape.rows));
  }
  return stream.take({0, rows});
}

Family read_family(const Communicator& comm, Job& job, const Request& request, const StoredMatrix& matrix,
                   const RowStream& parameters) {
  if (!request.values.empty()) {
    if (parameters.width() == matrix.entries.size()) return family_of_values(matrix);
    throw bad_input(
        fmt::format("{}: a row has {} values, but {} stores {} entries; give a row for each system, with a "
                    "value for each entry",
                    parameters.name(), parameters.width(), matrix.name, matrix.entries.size()));
  }
  if (parameters.width() != 1) {
    throw bad_input(
        fmt::format("{}: there are {} columns; give one shift to a row, and a complex one as 1.5-2j",
                    parameters.name(), parameters.width()));
  }
  if (request.mass.empty()) return shifted_family(matrix, nullptr);
  const StoredMatrix mass = read_matrix(comm, job, request.mass);
  return shifted_family(matrix, &mass);
}

class Rounds {
 public:
  Rounds(const Communicator& comm, Job& job, const Family& family, ComplexRows sides, RowStream& parameters,
         const cuda::Gpu* gpu)
      : comm_(comm), family_(family), sides_(std::move(sides)) {
    const double memory = find_memory(comm).of_rank / 2;
    own_in_round_ = Solver::systems_at_once(family, gpu != nullptr, memory);
    const std::int64_t seen = parameters.read_until(systems_in_round() + 1);
    const std::int64_t expected = parameters.known_rows() > 0 ? parameters.known_rows() : 4 * seen;
    agree(comm, [&] { solver_.emplace(family, (expected - 1) / comm.size() + 1, memory, job, gpu); });
    if (sides_.width == 1)
      shared_side_ = transpose_across(comm, sides_, std::vector(comm.size(), Range{0, 1}));
  }

  std::int64_t systems_in_round() const { return comm_.size() * own_in_round_; }

  void solve(Range systems, RowStream& parameters) {
    const ComplexRows own = parameters.take(systems);
    const ComplexRows sides =
        sides_.width == 1 ? ComplexRows() : transpose_across(comm_, sides_, shares_of(systems));
    const ComplexRows solutions =
        agree(comm_, [&] { return solver_->solve(own, sides_.width == 1 ? shared_side_ : sides); });
    for (std::size_t k = 0; k < solutions.size(); ++k) {
      if (std::isnan(solutions.row(k).front().real()))
        singular_.push_back(shares_of(systems)[comm_.rank()].begin + static_cast<std::int64_t>(k) + 1);
    }
    columns_.push_back(transpose_across(comm_, solutions, shares_of({0, family_.pattern.columns})));
  }

  /// This rank's `block_range` of the rows of the solutions.
  std::vector<ComplexRows> take_solutions() { return std::move(columns_); }

  /// From 1.
  std::vector<std::int64_t> singular_systems() const {
    std::vector<std::int64_t> all;
    for (const auto& some : all_gather(comm_, singular_)) all.insert(all.end(), some.begin(), some.end());
    std::ranges::sort(all);
    return all;
  }

 private:
  std::vector<Range> shares_of(Range whole) const {
    std::vector<Range> shares;
    for (int rank = 0; rank < comm_.size(); ++rank) shares.push_back(block_range(whole, comm_.size(), rank));
    return shares;
  }

  const Communicator& comm_;
  const Family& family_;
  ComplexRows sides_;
  std::int64_t own_in_round_ = 0;
  ComplexRows shared_side_;
  std::optional<Solver> solver_;
  std::vector<ComplexRows> columns_;  ///< of each round
  std::vector<std::int64_t> singular_;
};

std::string describe_singular(const std::vector<std::int64_t>& systems) {
  constexpr std::size_t most_listed = 100;
  if (systems.empty()) return "";
  if (systems.size() == 1)
    return fmt::format("system {} is singular to working precision, so its column is NaN", systems[0]);
  const std::size_t listed = std::min(systems.size(), most_listed);
  return fmt::format("systems {}{} are singular to working precision, so their columns are NaN",
                     fmt::join(std::span(systems).first(listed), ", "),
                     listed < systems.size() ? fmt::format(" and {} more", systems.size() - listed) : "");
}

}  // namespace

std::string solve_systems(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                          OrderedOutput& output) {
  const auto gpu = request.on_gpu ? cuda::load_gpu(comm, job) : nullptr;
  const StoredMatrix matrix = read_matrix(comm, job, request.matrix);
  check_shape(matrix);
  RowStream sides(comm, job, request.right_sides, request.table);
  ComplexRows own_sides = read_right_sides(sides, matrix);
  RowStream parameters(comm, job, request.values.empty() ? request.shifts : request.values, request.table);
  const Family family = read_family(comm, job, request, matrix, parameters);
  Rounds rounds(comm, job, family, std::move(own_sides), parameters, gpu.get());

  const auto columns = static_cast<std::int64_t>(sides.width());
  const auto mismatch = [&] {
    return bad_input(
        fmt::format("{}: there are {} columns, but {} has {} systems; give one column, or one for each",
                    sides.name(), columns, parameters.name(), parameters.read_until(INT64_MAX)));
  };
  std::int64_t solved = 0;
  for (std::int64_t end = 0; (end = parameters.read_until(solved + rounds.systems_in_round())) > solved;
       solved = end) {
    if (columns > 1 && end > columns) throw mismatch();
    rounds.solve({solved, end}, parameters);
    job.progress(static_cast<double>(end), static_cast<double>(parameters.known_rows()), "systems");
  }
  if (columns > solved) throw mismatch();

  const auto phase = job.enter(Phase::write);
  const TablePlan plan{.format = format,
                       .header = {},
                       .columns = static_cast<std::size_t>(solved),
                       .rows = matrix.shape.columns,
                       .is_real = true,
                       .is_complex = family.is_complex || sides.is_complex() || parameters.is_complex()};
  write_spread_rows(comm, job, output, plan, side_by_side(rounds.take_solutions()));
  const std::vector<std::int64_t> singular = rounds.singular_systems();
  job.count("systems", comm.is_root() ? solved : 0);
  job.count("singular_systems", comm.is_root() ? std::ssize(singular) : 0);
  return describe_singular(singular);
}

}  // namespace rankwise::batchqr
