// QR, and the SVD from it: if R = U S V', then A = (Q U) S V'.

#include <cmath>

#include "dense/decompositions.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"
#include "tsqr/matrix_io.hpp"

namespace rankwise::tsqr {
namespace {

using dense::Matrix;

/// A further result, if it was asked for. It is opened first, so that a bad path fails before the work.
class SideFile {
 public:
  SideFile(const Session& session, const std::string& path) : format_(table_format_of(path)) {
    if (!path.empty()) output_.emplace(session.comm, session.job, path);
  }

  explicit operator bool() const { return output_.has_value(); }
  OrderedOutput& output() { return *output_; }
  TableFormat format() const { return format_; }

  void commit() {
    if (output_) output_->commit();
  }

 private:
  std::optional<OrderedOutput> output_;
  TableFormat format_;
};

/// After a column of ones, the first row of R holds the means, and the other rows are the R of the centred
/// matrix.
Matrix standardised(const Matrix& r, const MatrixReader& reader, const Request& request) {
  const std::int64_t first = request.center ? 1 : 0;
  Matrix result = r.part(0, r.rows, first, r.columns - first);
  for (std::int64_t j = 0; j < result.columns; ++j) {
    if (request.center) result(0, j) = 0;
    if (!request.scale) continue;
    const double length = dense::length_of(result.column(j));
    if (length == 0 || reader.rows_read() < 2) {
      throw bad_input(reader.schema().name + ": " + reader.schema().label(reader.selected()[j]) +
                      " is constant, so it cannot be scaled; leave it out with --columns");
    }
    for (double& value : result.column(j))
      value = value / length * std::sqrt(static_cast<double>(reader.rows_read() - 1));
  }
  return result;
}

}  // namespace

void qr(const Session& session, const Request& request) {
  SideFile q(session, request.q_path);
  MatrixReader reader(session.comm, session.job, request.matrix, request.table);
  reader.select(reader.schema().choose(request.columns, {}, session.job));
  Factorisation factors(session, reader, {.keeps_q = static_cast<bool>(q)});
  if (q) factors.write_q(Matrix::identity(factors.r().rows), q.output(), q.format());
  write_matrix(session, factors.r());
  q.commit();
}

void svd(const Session& session, const Request& request) {
  SideFile u(session, request.u_path);
  SideFile v(session, request.v_path);
  MatrixReader reader(session.comm, session.job, request.matrix, request.table);
  reader.select(reader.schema().choose(request.columns, {}, session.job));
  Factorisation factors(session, reader,
                        {.keeps_q = static_cast<bool>(u), .starts_with_ones = request.center});

  dense::Svd svd = on_root(session.comm, [&] {
    return dense::singular_values(standardised(factors.r(), reader, request), u || v);
  });
  if (!std::isfinite(svd.values.front())) throw dense::overflow_in_r();
  if (u) factors.write_q(svd.left, u.output(), u.format());
  if (v) write_matrix({session.comm, session.job, v.output(), v.format()}, svd.right);
  Matrix values(std::ssize(svd.values), 1);
  values.values = svd.values;
  write_matrix(session, values, /*is_vector=*/true);
  u.commit();
  v.commit();
}

}  // namespace rankwise::tsqr
