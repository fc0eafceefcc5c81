// Either the points stream past a polynomial that every rank holds, or the coefficients stream past the
// points.
#include "polyeval/evaluate.hpp"

#include "polyeval/evaluator.hpp"
#include "rankwise/error.hpp"

namespace rankwise::polyeval {
namespace {

using Kind = NumberStream::Kind;

/// The points of the command line, or those of a table.
class Points {
 public:
  Points(const Communicator& comm, Job& job, const Request& request)
      : comm_(comm), listed_(parse_numbers("--at", request.at, request.modulus)) {
    if (request.at.empty()) table_.emplace(comm, job, request.points, request.modulus);
  }

  bool has_decimals() { return table_ ? table_->look_ahead() == Kind::decimals : !listed_.reals.empty(); }
  std::optional<std::int64_t> known_count() const { return table_ ? table_->known_rows() : listed_.size(); }

  std::int64_t prepare(std::int64_t wanted) {
    return table_ ? table_->prepare(wanted)
                  : std::min(wanted, static_cast<std::int64_t>(listed_.size()) - taken_);
  }

  NumberColumn take_share(std::int64_t count) {
    if (table_) return table_->take(count);
    const Range own = block_range(count, comm_.size(), comm_.rank());
    const std::int64_t first = std::exchange(taken_, taken_ + count);
    return listed_.slice(first + own.begin, first + own.end);
  }

  NumberColumn take_all() { return table_ ? table_->take_everywhere(table_->prepare(INT64_MAX)) : listed_; }

 private:
  const Communicator& comm_;
  NumberColumn listed_;
  std::int64_t taken_ = 0;
  std::optional<NumberStream> table_;
};

void split_points(const Communicator& comm, Job& job, const Arithmetic& arithmetic, Points& points,
                  TableWriter& writer) {
  while (const std::int64_t count = points.prepare(comm.size() * arithmetic.points_at_once())) {
    NumberColumn own = points.take_share(count);
    job.count("points", static_cast<std::int64_t>(own.size()));
    Batch values = agree(comm, [&] { return arithmetic.evaluate(std::move(own)); });
    writer.write(values);
  }
}

void split_coefficients(const Communicator& comm, Job& job, Evaluator& evaluator, NumberStream& coefficients,
                        TableWriter& writer) {
  constexpr std::int64_t terms_at_once = 8 * block_terms;
  while (const std::int64_t count = coefficients.prepare(comm.size() * terms_at_once)) {
    evaluator.add(coefficients.take(count, block_terms));
  }
  Batch values = evaluator.finish();
  job.count("points", static_cast<std::int64_t>(values.rows));
  writer.write(values);
}

}  // namespace

void evaluate(const Communicator& comm, Job& job, const Request& request, TableFormat format,
              OrderedOutput& output) {
  if (request.at.empty() == request.points.path.empty())
    throw bad_input("give the points with either --at or --points");
  if (request.as_float && request.modulus) throw bad_input("give --float or --mod, not both");
  Points points(comm, job, request);
  NumberStream coefficients(comm, job, request.coefficients, request.modulus);
  const bool is_real = request.as_float || coefficients.starts_with_decimals() || points.has_decimals() ||
                       coefficients.look_ahead() == Kind::decimals;
  const std::unique_ptr<Arithmetic> arithmetic =
      is_real           ? real_arithmetic()
      : request.modulus ? modular_arithmetic(*request.modulus)
                        : exact_arithmetic(coefficients.known_rows().value_or(0), format);
  job.record("arithmetic", is_real ? "float" : request.modulus ? "modular" : "exact");
  const auto writer = open_table_writer(comm, job, output,
                                        plan_column(format, points.known_count(), is_real, request.modulus));

  constexpr std::int64_t most_held_terms = 1 << 21;
  const std::int64_t many_points = std::int64_t{16} * comm.size();
  const std::int64_t held = points.prepare(many_points) == many_points ? most_held_terms : block_terms;
  if (const std::int64_t terms = coefficients.prepare(held + 1); terms <= held) {
    arithmetic->hold(coefficients.take_everywhere(terms));
    split_points(comm, job, *arithmetic, points, *writer);
  } else {
    split_coefficients(comm, job, *arithmetic->start(comm, points.take_all()), coefficients, *writer);
  }
  writer->finish();
  job.count("coefficients", comm.is_root() ? coefficients.known_rows().value_or(0) : 0);
}

}  // namespace rankwise::polyeval
