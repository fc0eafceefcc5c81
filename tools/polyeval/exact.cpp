// Integers and fractions of any size. Parts of equal length are joined, so that the large products are few
// and balanced (Haible and Papanikolaou, "Fast multiprecision evaluation of series of rational numbers",
// 1998).
//
// At x = a/b, a part with n coefficients is kept as the sum of c_i a^i b^(n-1-i). The division by b^(n-1),
// with its costly common divisor, is then done once. A scan would hand each rank a power as large as the
// result, so the ranks' parts are joined on rank 0 instead.
#include <map>

#include "polyeval/evaluator.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::polyeval {
namespace {

using Terms = std::span<const Rational>;

struct Part {
  std::int64_t terms = 0;
  Rational sum;

  auto fields() { return std::tie(terms, sum); }
};

class Powers {
 public:
  explicit Powers(const Integer& base) : base_(base) {}

  const Integer& operator[](std::int64_t exponent) {
    if (exponent == 1 || base_ == 1) return base_;
    const auto [entry, is_new] = known_.try_emplace(exponent);
    if (is_new) entry->second = base_.power(exponent);
    return entry->second;
  }

 private:
  Integer base_;
  std::map<std::int64_t, Integer> known_;
};

/// The value at one point of the parts so far.
class PartSum {
 public:
  explicit PartSum(const Rational& x)
      : numerator_powers_(x.numerator()), denominator_powers_(x.denominator()) {}

  Part part_of(Terms coefficients) {
    if (coefficients.size() <= 1) return coefficients.empty() ? Part() : Part{1, coefficients[0]};
    Part part = part_of(coefficients.first(coefficients.size() / 2));
    join(part, part_of(coefficients.subspan(coefficients.size() / 2)));
    return part;
  }

  void add(Part part) {
    if (part.terms > 0) stack_.push_back(std::move(part));
    while (stack_.size() > 1 && stack_.end()[-2].terms < 2 * stack_.back().terms) join_last();
  }

  Rational value() {
    if (stack_.empty()) return {};
    while (stack_.size() > 1) join_last();
    const auto& [terms, sum] = stack_.front();
    return {sum.numerator(), sum.denominator() * denominator_powers_[terms - 1]};
  }

 private:
  void join(Part& earlier, const Part& later) {
    earlier.sum.scale_and_add(denominator_powers_[later.terms], later.sum, numerator_powers_[earlier.terms]);
    earlier.terms += later.terms;
  }

  void join_last() {
    join(stack_.end()[-2], stack_.back());
    stack_.pop_back();
  }

  Powers numerator_powers_;
  Powers denominator_powers_;

  std::vector<Part> stack_;  ///< each more than twice as long as the next
};

class ExactEvaluator final : public Evaluator {
 public:
  ExactEvaluator(const Communicator& comm, Terms points, TableFormat format)
      : comm_(comm), sums_(points.begin(), points.end()), format_(format) {}

  void add(NumberColumn column) override {
    const std::vector<Rational> coefficients = to_rationals(column);
    for (PartSum& sum : sums_) {
      for (Part& part : gather(comm_, sum.part_of(coefficients))) sum.add(std::move(part));
    }
  }

  Batch finish() override {
    return agree(comm_, [&] {
      std::vector<Rational> values;
      if (comm_.is_root()) std::ranges::transform(sums_, std::back_inserter(values), &PartSum::value);
      return to_batch(values, format_);
    });
  }

 private:
  const Communicator& comm_;
  std::vector<PartSum> sums_;
  TableFormat format_;
};

class ExactArithmetic final : public Arithmetic {
 public:
  ExactArithmetic(std::int64_t terms, TableFormat format) : terms_(terms), format_(format) {}

  std::unique_ptr<Evaluator> start(const Communicator& comm, NumberColumn column) const override {
    return std::make_unique<ExactEvaluator>(comm, agree(comm, [&] { return checked_points(column); }),
                                            format_);
  }

  void hold(NumberColumn coefficients) override { coefficients_ = to_rationals(coefficients); }

  Batch evaluate(NumberColumn column) const override {
    std::vector<Rational> values = checked_points(column);
    for (Rational& x : values) {
      PartSum sum(x);
      sum.add(sum.part_of(coefficients_));
      x = sum.value();
    }
    return to_batch(values, format_);
  }

  std::int64_t points_at_once() const override { return 1 + (1 << 20) / (terms_ + 32); }

 private:
  std::vector<Rational> checked_points(const NumberColumn& column) const {
    std::vector<Rational> points = to_rationals(column);
    double bits_a_term = 0;
    for (const Rational& x : points) bits_a_term += x.numerator().log2() + x.denominator().log2();
    refuse_unless_it_fits(bits_a_term * static_cast<double>(terms_ - 1), "the exact values");
    return points;
  }

  std::int64_t terms_;
  TableFormat format_;
  std::vector<Rational> coefficients_;
};

}  // namespace

std::unique_ptr<Arithmetic> exact_arithmetic(std::int64_t terms, TableFormat format) {
  return std::make_unique<ExactArithmetic>(terms, format);
}

}  // namespace rankwise::polyeval
