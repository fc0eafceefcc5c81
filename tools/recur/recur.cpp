#include "recur/recur.hpp"

#include <fmt/core.h>

#include "rankwise/error.hpp"
#include "recur/far_term.hpp"
#include "recur/sequence.hpp"

namespace rankwise::recur {
namespace {

void check(const Request& request) {
  if (request.coefficients.size() != request.start.size()) {
    throw bad_input(fmt::format("--coeffs has {} values and --init has {}; give as many of each",
                                request.coefficients.size(), request.start.size()));
  }
  const bool is_open_ended = !request.count && !request.nth;
  if ((request.count && request.nth) || (is_open_ended && request.forcing.path.empty())) {
    throw bad_input("give either --count or --nth");
  }
  if (request.as_float && request.modulus) throw bad_input("give --float or --mod, not both");
}

bool is_whole(const NumberColumn& column) {
  return column.reals.empty() && std::ranges::none_of(column.literals, is_fractional);
}

template <class T, class Values>
Recurrence<T> recurrence_of(const Values& coefficients, const Values& start) {
  return {{coefficients.rbegin(), coefficients.rend()}, {start.begin(), start.end()}};
}

class Run {
 public:
  Run(const Communicator& comm, Job& job, const Request& request, TableFormat format, OrderedOutput& output)
      : comm_(comm), job_(job), request_(request), order_(std::ssize(request.start)) {
    const std::uint64_t nth = std::min<std::uint64_t>(request.nth.value_or(INT64_MAX), INT64_MAX - 1);
    end_ = request.count.value_or(static_cast<std::int64_t>(nth) + 1);
    if (!request.forcing.path.empty()) forcing_.emplace(comm, job, request.forcing, request.modulus);
    const bool is_real = choose_sequence(format);
    std::optional<std::int64_t> rows = request.nth ? 1 : request.count;
    if (!rows && forcing_->known_rows()) rows = order_ + *forcing_->known_rows();
    writer_ = open_table_writer(comm, job, output, plan_column(format, rows, is_real, request.modulus));
  }

  void run() {
    if (!request_.nth) {
      next_count(order_);  // first, so that a short or faulty table leads to no output
      write([&] { return sequence_->start({0, comm_.is_root() ? std::min(order_, end_) : 0}); });
      advance_to_end();
    } else if (!forcing_) {
      agree(comm_, [&] {
        if (comm_.is_root()) sequence_->jump_to(*request_.nth);
      });
      write([&] { return comm_.is_root() ? sequence_->take_terms(0) : sequence_->start({}); });
    } else if (end_ <= order_) {
      write([&] { return sequence_->start({end_ - 1, comm_.is_root() ? end_ : end_ - 1}); });
    } else {
      advance_to_end();
    }
    writer_->finish();
  }

 private:
  /// Returns whether it is in float64.
  bool choose_sequence(TableFormat format) {
    const NumberColumn coefficients = parse_numbers("--coeffs", request_.coefficients, request_.modulus);
    const NumberColumn start = parse_numbers("--init", request_.start, request_.modulus);
    const bool is_real = request_.as_float || !is_whole(coefficients) || !is_whole(start) ||
                         (forcing_ && forcing_->look_ahead(end_ - order_) != NumberStream::Kind::integers);
    job_.record("arithmetic", is_real ? "float" : request_.modulus ? "modular" : "exact");
    if (is_real) {
      sequence_ = real_sequence(comm_, recurrence_of<double>(to_reals(coefficients), to_reals(start)),
                                recurrence_of<Rational>(to_rationals(coefficients), to_rationals(start)));
    } else if (request_.modulus) {
      sequence_ = modular_sequence(comm_, recurrence_of<ulong>(coefficients.integers, start.integers),
                                   *request_.modulus);
    } else {
      const auto recurrence = recurrence_of<Integer>(to_integers(coefficients), to_integers(start));
      agree(comm_, [&] {
        if (request_.count > 0 && !forcing_) check_size_of_term(shortest_form(recurrence), end_ - 1);
      });
      sequence_ = integer_sequence(comm_, recurrence, format);
    }
    return is_real;
  }

  /// The size of the round that starts at `index`, which is 0 at the end.
  std::int64_t next_count(std::int64_t index) {
    const std::int64_t wanted =
        std::clamp<std::int64_t>(end_ - index, 0, comm_.size() * sequence_->terms_at_once());
    const std::int64_t count = forcing_ ? forcing_->prepare(wanted) : wanted;
    if (count == wanted || (!request_.count && !request_.nth)) return count;
    throw bad_input(
        fmt::format("{}: has {} rows, but the terms up to f_{} need {}; add rows, or ask for fewer terms",
                    forcing_->schema().name, index + count - order_, end_ - 1, end_ - order_));
  }

  void advance_to_end() {
    for (std::int64_t index = order_, count = 0; (count = next_count(index)) > 0; index += count) {
      const Range own = block_range(count, comm_.size(), comm_.rank(), sequence_->block());
      sequence_->advance(own.size(), forcing_ ? forcing_->take(count, sequence_->block()) : NumberColumn(),
                         forcing_.has_value());
      job_.count("terms", own.size());
      if (!forcing_) job_.progress(static_cast<double>(index + count), static_cast<double>(end_), "terms");
      if (!request_.nth) {
        write([&] { return sequence_->take_terms(0); });
      } else if (index + count == end_) {
        write([&] { return sequence_->take_terms(own.size() - (own.contains(count - 1) ? 1 : 0)); });
      }
    }
  }

  template <class Make>
  void write(Make make) {
    const auto phase = job_.enter(Phase::write);
    Batch batch = agree(comm_, make);
    writer_->write(batch);
  }

  const Communicator& comm_;
  Job& job_;
  const Request& request_;
  std::int64_t order_;
  std::int64_t end_ = 0;  ///< one past the last index
  std::optional<NumberStream> forcing_;
  std::unique_ptr<Sequence> sequence_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace

void write_terms(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                 OrderedOutput& output) {
  check(request);
  Run(comm, job, request, format, output).run();
}

}  // namespace rankwise::recur
