#include "sparse/mumps.hpp"

#include <dmumps_c.h>

#include "io/table/transpose.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::sparse {
namespace {

enum class Task { start = -1, end = -2, analyse = 1, factor = 2, solve = 3 };

/// Places in ICNTL, from 1 as in the manual.
enum Control {
  error_stream = 1,
  warning_stream = 2,
  report_stream = 3,
  ordering = 7,
  strategy = 12,
  serial_root = 13,
  spare_percent = 14,
  input = 18
};

constexpr int negative_pivots = 12;  // in INFOG

bool is_any_of(int status, std::initializer_list<int> codes) { return std::ranges::count(codes, status) > 0; }

}  // namespace

struct Mumps::State {
  DMUMPS_STRUC_C handle{};
  std::vector<MUMPS_INT> rows;
  std::vector<MUMPS_INT> columns;
  std::vector<MUMPS_INT> places;
  std::vector<double> values;
  std::vector<double> sides;
  bool is_analysed = false;

  MUMPS_INT& control(Control which) { return handle.icntl[which - 1]; }

  /// The status, which is the same on all ranks, and negative for an error.
  int attempt(Task task) {
    handle.job = static_cast<int>(task);
    dmumps_c(&handle);
    return handle.infog[0];
  }

  static void check(int status) {
    if (is_any_of(status, {-5, -7, -13})) throw std::bad_alloc();
    if (status < 0) throw failure("MUMPS failed with the code " + std::to_string(status));
  }
};

Mumps::Mumps(Pencil& pencil, std::span<const Index> order)
    : pencil_(pencil), state_(std::make_unique<State>()) {
  DMUMPS_STRUC_C& handle = state_->handle;
  handle.comm_fortran = MPI_Comm_c2f(pencil.comm().handle());
  handle.par = 1;  // rank 0 works too
  handle.sym = 2;  // indefinite
  State::check(state_->attempt(Task::start));
  for (const Control stream : {error_stream, warning_stream, report_stream}) state_->control(stream) = -1;
  state_->control(ordering) = 1;     // given
  state_->control(strategy) = 1;     // the same for every shift
  state_->control(serial_root) = 1;  // as ScaLAPACK would not count its negative pivots
  state_->control(input) = 3;        // distributed

  for (const Index place : inverse_permutation(order)) state_->places.push_back(place + 1);
  pencil.for_each_entry([&](std::int64_t row, std::int64_t column, double, double) {
    if (column > row) return;
    state_->rows.push_back(static_cast<MUMPS_INT>(pencil.rows().begin + row + 1));
    state_->columns.push_back(static_cast<MUMPS_INT>(pencil.rows().begin + column + 1));
  });
  state_->values.resize(state_->rows.size());
  state_->sides.resize(order.size() * dense::strip_width);
  handle.n = handle.lrhs = static_cast<MUMPS_INT>(pencil.order());
  handle.nnz_loc = std::ssize(state_->rows);
  handle.irn_loc = state_->rows.data();
  handle.jcn_loc = state_->columns.data();
  handle.a_loc = state_->values.data();
  handle.perm_in = state_->places.data();
  handle.nrhs = dense::strip_width;
  handle.rhs = state_->sides.data();
}

// Ending is collective, which a rank that fails alone cannot be.
Mumps::~Mumps() {
  if (std::uncaught_exceptions() == 0) state_->attempt(Task::end);
}

std::optional<std::int64_t> Mumps::factor(double shift) {
  double* value = state_->values.data();
  pencil_.for_each_entry([&](std::int64_t row, std::int64_t column, double a, double b) {
    if (column <= row) *value++ = a - shift * b;
  });
  barrier(pencil_.comm());
  if (!std::exchange(state_->is_analysed, true)) State::check(state_->attempt(Task::analyse));
  int status = state_->attempt(Task::factor);
  // Delayed pivots need more room than the analysis foresaw.
  while (is_any_of(status, {-8, -9, -14, -17, -20}) && state_->control(spare_percent) < 1'000'000) {
    state_->control(spare_percent) = 3 * state_->control(spare_percent) + 20;
    status = state_->attempt(Task::factor);
  }
  if (is_any_of(status, {-6, -10})) return std::nullopt;
  State::check(status);
  return state_->handle.infog[negative_pivots - 1];
}

void Mumps::solve(double* strip) {
  const std::size_t rows = state_->places.size();
  const auto for_each_number = [&](auto visit) {
    for_each_strip(rows, dense::strip_width, [&](std::size_t first, std::size_t count, std::size_t column) {
      for (std::size_t row = first; row < first + count; ++row)
        visit(strip[row * dense::strip_width + column], state_->sides[column * rows + row]);
    });
  };
  for_each_number([](double ours, double& theirs) { theirs = ours; });
  State::check(state_->attempt(Task::solve));
  for_each_number([](double& ours, double theirs) { ours = theirs; });
}

}  // namespace rankwise::sparse
