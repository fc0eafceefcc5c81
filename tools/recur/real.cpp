// Float terms that are the same at any rank count and vector width, and as accurate as the serial loop's.
//
// Terms form fixed blocks by their index. Each block first runs from zeros, all at once, which gives its z.
// Only the steps s -> A^n s + z from block to block are taken in turn. Then each block runs again from its
// true state.
//
// The entries of A^n cancel heavily for a narrow filter, so they come from high precision and are applied in
// double-double. Where a step would still lose more than the serial loop does, that loop runs the block
// instead.
//
// Some recurrences magnify rounding so much that any loop in doubles is mostly luck. They run in
// double-double.
#include <algorithm>
#include <numeric>

#include "rankwise/error.hpp"
#include "rankwise/scan.hpp"
#include "recur/far_term.hpp"
#include "recur/lanes.hpp"
#include "recur/sequence.hpp"

namespace rankwise::recur {
namespace {

/// A step costs the square of the order, so beyond this it would save little.
constexpr std::size_t highest_blocked_order = 128;

bool is_ill_conditioned(std::span<const double> weights) {
  std::vector<double> response(block_terms);
  std::vector<double> state(weights.size());
  response[0] = 1;
  run_block(weights, {response.data(), state.data()}, block_terms);
  const auto total = [](std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double x) { return sum + std::abs(x); });
  };
  return !(total(response) * total(weights) < 0x1p40);
}

/// Replaces the forcing with the terms, and moves `state` past them.
void run_precisely(std::span<const double> weights, std::vector<DoubleDouble>& state,
                   std::span<double> terms) {
  for (double& term : terms) {
    DoubleDouble sum{term, 0};
    for (std::size_t j = 0; j < weights.size(); ++j) {
      sum = sum + DoubleDouble{weights[j], 0} * state[j];
      term += weights[j] * state[j].high;  // which overflows to an infinity, where the sum would be NaN
    }
    std::shift_left(state.begin(), state.end(), 1);
    state.back() = std::isfinite(sum.high) ? sum : DoubleDouble{term, 0};
    term = state.back().high;
  }
}

class BlockStep {
 public:
  explicit BlockStep(std::span<const double> weights) : next_(weights.size()) {
    std::vector<Rational> exact;
    std::ranges::transform(weights, std::back_inserter(exact), Rational::of_double);
    const std::vector<BigFloat> precise = to_big_floats(exact, usual_bits(exact.size()));
    std::vector<BigFloat> jump = jump_weights(precise, block_terms);
    for (std::size_t row = 0; row < weights.size(); ++row, lengthen_jump(jump, precise)) {
      std::ranges::transform(jump, std::back_inserter(power_), &BigFloat::to_double_double);
    }
  }

  /// Takes `state` past a block whose forcing makes `response` of zeros, unless that would be inaccurate.
  bool advance(std::vector<double>& state, const double* response) {
    double largest_term = 0;
    double largest_response = 0;
    double largest_result = 0;
    const DoubleDouble* entry = power_.data();
    for (std::size_t row = 0; row < state.size(); ++row) {
      DoubleDouble sum{response[row], 0};
      for (const double term : state) {
        const DoubleDouble product = *entry++ * DoubleDouble{term, 0};
        largest_term = std::max(largest_term, std::abs(product.high));
        sum = sum + product;
      }
      if (!std::isfinite(sum.high)) return false;
      next_[row] = sum.high;
      largest_response = std::max(largest_response, std::abs(response[row]));
      largest_result = std::max(largest_result, std::abs(sum.high));
    }
    if (largest_response > 4 * largest_result || largest_term > 0x1p44 * largest_result) return false;
    state.swap(next_);
    return true;
  }

 private:
  std::vector<DoubleDouble> power_;  ///< A^n by rows
  std::vector<double> next_;
};

class RealSequence final : public Sequence {
 public:
  RealSequence(const Communicator& comm, Recurrence<double> recurrence, Recurrence<Rational> as_written)
      : comm_(comm),
        recurrence_(std::move(recurrence)),
        as_written_(std::move(as_written)),
        state_(recurrence_.start) {
    if (!is_ill_conditioned(recurrence_.weights)) return;
    for (const double term : state_) precise_state_.push_back({term, 0});
  }

  std::int64_t block() const override { return block_terms; }

  void advance(std::int64_t count, NumberColumn forcing, bool is_forced) override {
    terms_ = agree(comm_, [&] { return to_reals(std::move(forcing)); });
    terms_.resize(count, 0);
    if (!precise_state_.empty()) {
      return relay(comm_, precise_state_,
                   [&] { run_precisely(recurrence_.weights, precise_state_, terms_); });
    }
    const std::size_t order = state_.size();
    const std::size_t whole_blocks = order <= highest_blocked_order ? count / block_terms : 0;
    if (whole_blocks > 0 && !step_) step_.emplace(recurrence_.weights);
    std::vector<double> states(whole_blocks * order);
    std::vector<Block> blocks;
    for (std::size_t b = 0; b < whole_blocks; ++b)
      blocks.push_back({&terms_[b * block_terms], &states[b * order]});

    if (is_forced) run_blocks(recurrence_.weights, blocks, /*keeps_terms=*/false);
    std::vector<Block> unfinished;
    relay(comm_, state_, [&] {
      for (const Block block : blocks) {
        if (carry_past(block)) unfinished.push_back(block);
      }
      const std::span tail = std::span(terms_).subspan(whole_blocks * block_terms);
      run_block(recurrence_.weights, {tail.data(), state_.data()}, tail.size());
    });
    run_blocks(recurrence_.weights, unfinished, /*keeps_terms=*/true);
  }

  Batch start(Range terms) const override {
    return to_batch({{}, {recurrence_.start.begin() + terms.begin, recurrence_.start.begin() + terms.end}});
  }
  Batch take_terms(std::int64_t skipped) override {
    terms_.erase(terms_.begin(), terms_.begin() + skipped);
    return to_batch({{}, std::move(terms_)});
  }
  void jump_to(std::uint64_t index) override { terms_ = {far_term(as_written_, index)}; }

 private:
  /// There the loop settles where its rounding errors do not add up, which a response from zeros would upset.
  static bool has_steady_forcing(Block block) {
    return block.terms[0] != 0 &&
           std::all_of(block.terms, block.terms + block_terms, [&](double g) { return g == block.terms[0]; });
  }

  bool is_at_rest(double forcing) const {
    std::vector<double> next = state_;
    run_block(recurrence_.weights, {&forcing, next.data()}, 1);
    return next == state_;
  }

  /// Returns whether the block has yet to run, from the state that it now holds in place of its response.
  bool carry_past(Block block) {
    before_ = state_;
    if (has_steady_forcing(block) ? is_at_rest(block.terms[0]) : step_->advance(state_, block.state)) {
      std::ranges::copy(before_, block.state);
      return true;
    }
    run_block(recurrence_.weights, {block.terms, state_.data()}, block_terms);
    return false;
  }

  const Communicator& comm_;
  Recurrence<double> recurrence_;
  Recurrence<Rational> as_written_;
  std::optional<BlockStep> step_;
  std::vector<double> state_;
  std::vector<DoubleDouble> precise_state_;  ///< in its place, if the recurrence is ill-conditioned
  std::vector<double> before_;
  Buffer<double> terms_;
};

}  // namespace

std::unique_ptr<Sequence> real_sequence(const Communicator& comm, Recurrence<double> recurrence,
                                        Recurrence<Rational> as_written) {
  return std::make_unique<RealSequence>(comm, std::move(recurrence), std::move(as_written));
}

}  // namespace rankwise::recur
