// Float64. One block of coefficients gets Horner's rule. A longer polynomial is cut into fixed blocks, whose
// values are gathered and added in order, because a scan over the ranks would group them by the rank count.
// The powers and sums between blocks have twice the precision and an exponent that cannot overflow.
#include <array>

#include "io/table/vector_checks.hpp"
#include "polyeval/evaluator.hpp"
#include "polyeval/horner.hpp"
#include "polyeval/scaled.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::polyeval {
namespace {

using Terms = std::span<const double>;

/// For where something overflowed on the way, though the value may not.
Scaled careful_horner(Terms coefficients, double x) {
  const Scaled point(x);
  Scaled value;
  for (auto term = coefficients.rbegin(); term != coefficients.rend(); ++term) {
    value = value * point + Scaled(*term);
  }
  return value;
}

/// The value at one point of the blocks so far.
class BlockSum {
 public:
  explicit BlockSum(double x) : block_power_(x) {
    for (int level = 0; 1 << level < block_terms; ++level, block_power_ = block_power_ * block_power_) {
      if (level < std::ssize(squares_)) squares_[level] = block_power_.to_double();
    }
  }

  Scaled value_of(Terms block) const {
    const bool has_power = std::isnormal(squares_.back()) || squares_.front() == 0;
    const double value = has_power ? horner_in_lanes(block, squares_) : NAN;
    return std::isfinite(value) ? Scaled(value) : careful_horner(block, squares_.front());
  }

  void add(const Scaled& block_value) {
    sum_ = sum_ + block_value * power_;
    power_ = power_ * block_power_;
  }

  double value() const { return sum_.to_double(); }

 private:
  std::array<double, 7> squares_{};
  Scaled block_power_;
  Scaled power_{1};
  Scaled sum_;
};

template <class Visit>
void for_each_block(Terms coefficients, Visit visit) {
  for (std::size_t first = 0; first < coefficients.size(); first += block_terms) {
    visit(coefficients.subspan(first, std::min<std::size_t>(block_terms, coefficients.size() - first)));
  }
}

class RealEvaluator final : public Evaluator {
 public:
  RealEvaluator(const Communicator& comm, Terms points) : comm_(comm), sums_(points.begin(), points.end()) {}

  void add(NumberColumn column) override {
    constexpr std::size_t points_at_once = 256;
    const Buffer<double> coefficients = agree(comm_, [&] { return to_reals(std::move(column)); });
    for (std::size_t first = 0; first < sums_.size(); first += points_at_once) {
      const auto sums = std::span(sums_).subspan(first, std::min(points_at_once, sums_.size() - first));
      std::vector<Scaled> own;
      for_each_block(coefficients, [&](Terms block) {
        for (const BlockSum& sum : sums) own.push_back(sum.value_of(block));
      });
      for (const std::vector<Scaled>& values : gather(comm_, own)) {
        for (std::size_t k = 0; k < values.size(); ++k) sums[k % sums.size()].add(values[k]);
      }
    }
  }

  Batch finish() override {
    NumberColumn values;
    for (const BlockSum& sum : sums_) values.reals.push_back(sum.value());
    return to_batch(comm_.is_root() ? std::move(values) : NumberColumn());
  }

 private:
  const Communicator& comm_;
  std::vector<BlockSum> sums_;
};

class RealArithmetic final : public Arithmetic {
 public:
  std::unique_ptr<Evaluator> start(const Communicator& comm, NumberColumn points) const override {
    return std::make_unique<RealEvaluator>(comm, to_reals(std::move(points)));
  }

  void hold(NumberColumn coefficients) override { coefficients_ = to_reals(std::move(coefficients)); }

  Batch evaluate(NumberColumn column) const override {
    const Buffer<double> points = to_reals(std::move(column));
    Buffer<double> values(points.size());
    if (coefficients_.size() > block_terms) {
      std::ranges::transform(points, values.begin(), [&](double x) { return value_by_blocks(x); });
    } else {
      horner_at_points(coefficients_, points, values);
      for (std::size_t k = 0; (k += find_non_finite(Terms(values).subspan(k))) < values.size(); ++k) {
        values[k] = careful_horner(coefficients_, points[k]).to_double();
      }
    }
    return to_batch({{}, std::move(values)});
  }

 private:
  double value_by_blocks(double x) const {
    BlockSum sum(x);
    for_each_block(coefficients_, [&](Terms block) { sum.add(sum.value_of(block)); });
    return sum.value();
  }

  Buffer<double> coefficients_;
};

}  // namespace

std::unique_ptr<Arithmetic> real_arithmetic() { return std::make_unique<RealArithmetic>(); }

}  // namespace rankwise::polyeval
