// Least squares in one pass. The R of [A B] is [R1 C; 0 D], where R1 X = C gives the solution and D the
// residuals (Golub, "Numerical methods for solving linear least squares problems", 1965).
#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "dense/decompositions.hpp"
#include "io/table/row_queue.hpp"
#include "rankwise/error.hpp"
#include "tsqr/matrix_io.hpp"

namespace rankwise::tsqr {
namespace {

using dense::Matrix;

struct SideBySide {
  std::vector<NumberColumn> columns;

  std::size_t size() const { return columns.empty() ? 0 : columns[0].size(); }

  SideBySide slice(std::size_t begin, std::size_t end) const {
    SideBySide part;
    for (const NumberColumn& column : columns) part.columns.push_back(column.slice(begin, end));
    return part;
  }

  void append(SideBySide later) {
    columns.resize(later.columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) columns[j].append(std::move(later.columns[j]));
  }

  auto fields() { return std::tie(columns); }
};

/// The rows of B, brought to the ranks that hold the same rows of A.
class RightSides {
 public:
  RightSides(const Session& session, const Request& request, const MatrixReader& left)
      : comm_(session.comm),
        left_(left),
        reader_(session.comm, session.job, request.right_sides, request.table) {
    reader_.select(reader_.schema().choose({}, {}, session.job));
  }

  std::int64_t columns() const { return std::ssize(reader_.selected()); }

  bool is_vector() const { return reader_.schema().is_vector; }

  void extend(Range rows, dense::Columns& columns) {
    if (read_to(left_.rows_read()) < left_.rows_read()) throw mismatch(left_, reader_);
    const std::vector<Range> shares = all_gather(comm_, rows);
    own_ = queue_.take(comm_, [&](int rank) { return shares[rank]; });
    own_.columns.resize(reader_.selected().size());
    for (const NumberColumn& column : own_.columns) columns.push_back(column.reals.data());
  }

  void check_nothing_follows() {
    if (read_to(left_.rows_read() + 1) > left_.rows_read()) throw mismatch(reader_, left_);
  }

 private:
  std::int64_t read_to(std::int64_t wanted) {
    Batch batch;
    for (Range rows; reader_.rows_read() < wanted && reader_.read(batch, rows);)
      queue_.push({rows.begin, {std::move(batch.numbers)}});
    return reader_.rows_read();
  }

  static Error mismatch(const MatrixReader& longer, const MatrixReader& shorter) {
    return bad_input(fmt::format("{}: row {} has no partner, as {} has only {} rows; give as many of each",
                                 longer.schema().name, shorter.rows_read() + 1, shorter.schema().name,
                                 shorter.rows_read()));
  }

  const Communicator& comm_;
  const MatrixReader& left_;
  MatrixReader reader_;
  RowQueue<SideBySide> queue_;
  SideBySide own_;
};

void check_finite(const Matrix& solution) {
  if (std::ranges::all_of(solution.values, [](double value) { return std::isfinite(value); })) return;
  throw bad_input("the solution overflows float64; rescale the columns");
}

/// The first column that those before it span, if there is one.
std::optional<std::int64_t> first_dependent_column(const Matrix& triangle) {
  const auto are_independent = [&](std::int64_t count) {
    return dense::numerical_rank(triangle.part(0, count, 0, count)) == count;
  };
  if (are_independent(triangle.columns)) return {};
  return *std::ranges::partition_point(std::views::iota(std::int64_t{1}, triangle.columns + 1),
                                       are_independent) -
         1;
}

/// A row for each term: its estimate and standard error.
Matrix estimates_of(const Matrix& triangle, const Matrix& projection, double residual_sd) {
  const Matrix solution = dense::solve_triangle(triangle, projection);
  check_finite(solution);
  Matrix scaled_unit = Matrix::identity(triangle.rows);
  for (double& value : scaled_unit.values) value *= std::isnan(residual_sd) ? 1 : residual_sd;
  const Matrix spreads = dense::solve_triangle(triangle, scaled_unit).transposed();
  Matrix table(triangle.rows, 2);
  for (std::int64_t term = 0; term < table.rows; ++term) {
    table(term, 0) = solution(term, 0) + 0.0;
    table(term, 1) = std::isnan(residual_sd) ? residual_sd : dense::length_of(spreads.column(term));
  }
  return table;
}

void write_estimates(const Session& session, std::span<const std::string> terms, const Matrix& table) {
  if (session.format == TableFormat::npy) return write_matrix(session, table);
  Batch batch;
  batch.rows = terms.size();
  batch.texts.resize(1);
  for (const std::string& term : terms) batch.texts[0].push_back(term);
  for (std::int64_t j = 0; j < table.columns; ++j)
    batch.numbers.push_back({{}, {table.column(j).begin(), table.column(j).end()}});
  batch.truncate(session.comm.is_root() ? batch.rows : 0);
  const auto writer = open_table_writer(
      session.comm, session.job, session.output,
      {.format = session.format, .header = {"term", "estimate", "std_error"}, .rows = {}, .is_real = {}});
  writer->write(batch);
  writer->finish();
}

}  // namespace

void lstsq(const Session& session, const Request& request) {
  if (request.table.skip_missing)
    throw bad_input("--missing skip would put the rows of A and B out of step; use regress on one table");
  MatrixReader reader(session.comm, session.job, request.matrix, request.table);
  reader.select(reader.schema().choose(request.columns, {}, session.job));
  RightSides right(session, request, reader);
  const Factorisation factors(
      session, reader,
      {.further_columns = right.columns(), .extend = std::bind_front(&RightSides::extend, &right)});
  right.check_nothing_follows();

  const std::int64_t unknowns = std::ssize(reader.selected());
  const std::int64_t rows = std::min(factors.r().rows, unknowns);
  const Matrix solution = on_root(session.comm, [&] {
    const Matrix triangle = factors.r().part(0, rows, 0, unknowns);
    const Matrix projections = factors.r().part(0, rows, unknowns, right.columns());
    const std::int64_t rank = dense::numerical_rank(triangle);
    session.job.count("rank", rank);
    if (rank == unknowns) return dense::solve_triangle(triangle, projections);
    session.job.note(
        fmt::format("{}: the matrix has rank {} and {} columns, so this is the solution of minimum norm",
                    reader.schema().name, rank, unknowns));
    return dense::shortest_solution(triangle, projections, rank);
  });
  check_finite(solution);
  write_matrix(session, solution, /*is_vector=*/right.is_vector());
}

void regress(const Session& session, const Request& request) {
  MatrixReader reader(session.comm, session.job, request.matrix, request.table);
  const Schema& schema = reader.schema();
  const std::size_t response = schema.find(request.response);
  std::vector<std::size_t> columns = schema.choose(request.columns, std::span(&response, 1), session.job);
  if (std::ranges::count(columns, response) > 0)
    throw bad_input("the response is among the --columns; leave it out");
  const std::int64_t intercepts = request.no_intercept ? 0 : 1;
  std::vector<std::string> terms(intercepts, "intercept");
  for (const std::size_t j : columns)
    terms.push_back(schema.columns[j].name.empty() ? std::to_string(j + 1) : schema.columns[j].name);
  columns.push_back(response);
  reader.select(columns);
  const Factorisation factors(session, reader, {.starts_with_ones = !request.no_intercept});

  const std::int64_t count = std::ssize(terms);
  const std::int64_t freedom = reader.rows_read() - count;
  if (freedom < 0) {
    throw bad_input(fmt::format("{}: {} rows cannot determine {} terms; give more rows, or fewer --columns",
                                schema.name, reader.rows_read(), count));
  }
  write_estimates(
      session, terms, on_root(session.comm, [&] {
        const Matrix triangle = factors.r().part(0, count, 0, count);
        if (const auto dependent = first_dependent_column(triangle)) {
          throw bad_input(fmt::format(
              "{}: {} is a linear combination of the terms before it; leave it out with --columns",
              schema.name, schema.label(columns[*dependent - intercepts])));
        }
        const Matrix projection = factors.r().part(0, count + 1, count, 1);
        const double residual = projection(count, 0);
        const double unexplained = residual / dense::length_of(projection.column(0).subspan(intercepts));
        const double residual_sd = freedom > 0 ? residual / std::sqrt(static_cast<double>(freedom)) : NAN;
        session.job.record("r_squared", 1 - unexplained * unexplained);
        session.job.record("residual_sd", residual_sd);
        return estimates_of(triangle, projection.part(0, count, 0, 1), residual_sd);
      }));
}

}  // namespace rankwise::tsqr
