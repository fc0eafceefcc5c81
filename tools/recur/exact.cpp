// Exact and modular terms, by a scan of the companion matrix (Kogge and Stone, "A parallel algorithm for the
// efficient solution of a general class of recurrence equations", 1973). A run of n steps maps the last k
// terms s to A^n s + z, where z is what its forcing makes of zeros. A is the same throughout, so a run is
// just n and z.
#include <cmath>
#include <map>

#include "rankwise/scan.hpp"
#include "recur/far_term.hpp"
#include "recur/sequence.hpp"

namespace rankwise::recur {
namespace {

/// The operator that joins two runs.
template <class Ring>
class Companion {
 public:
  using Terms = std::vector<typename Ring::Value>;

  struct Value {
    std::uint64_t steps = 0;
    Terms last_terms;

    auto fields() { return std::tie(steps, last_terms); }
  };

  Companion(Ring ring, Terms weights) : ring_(ring), weights_(std::move(weights)) {}

  Value identity() const { return {0, Terms(weights_.size())}; }

  Value operator()(const Value& earlier, const Value& later) const {
    Terms terms = jump(earlier.last_terms, later.steps);
    for (std::size_t j = 0; j < terms.size(); ++j) terms[j] = ring_.add(terms[j], later.last_terms[j]);
    return {earlier.steps + later.steps, std::move(terms)};
  }

  /// The serial loop. `terms` holds k terms and then the forcing, which becomes the following terms.
  void run(std::span<typename Ring::Value> terms) const {
    for (std::size_t i = weights_.size(); i < terms.size(); ++i) {
      terms[i] = ring_.dot(weights_, &terms[i - weights_.size()], std::move(terms[i]));
    }
  }

 private:
  Terms jump(Terms terms, std::uint64_t steps) const {
    const std::size_t order = weights_.size();
    if (steps == 0 || std::ranges::all_of(terms, [](const auto& term) { return term == 0; })) return terms;
    if (known_jumps_.size() > 64) known_jumps_.clear();
    Terms& weights = known_jumps_[steps];
    if (weights.empty()) weights = jump_weights(ring_, weights_, steps);
    terms.resize(2 * order - 1);
    run(terms);
    for (std::size_t j = 0; j < order; ++j) terms[j] = ring_.dot(weights, &terms[j], 0);
    terms.resize(order);
    return terms;
  }

  Ring ring_;
  Terms weights_;
  mutable std::map<std::uint64_t, Terms> known_jumps_;
};

template <class Ring>
class ScannedSequence : public Sequence {
 public:
  using Term = typename Ring::Value;
  using Terms = std::vector<Term>;

  ScannedSequence(const Communicator& comm, Ring ring, Recurrence<Term> recurrence)
      : comm_(comm),
        recurrence_(std::move(recurrence)),
        companion_(ring, recurrence_.weights),
        last_terms_(recurrence_.start) {}

  void advance(std::int64_t count, NumberColumn column, bool is_forced) override {
    const auto order = std::ssize(last_terms_);
    terms_ = terms_of(std::move(column));
    terms_.resize(count);
    terms_.insert(terms_.begin(), order, Term());

    typename Companion<Ring>::Value own{static_cast<std::uint64_t>(count), Terms(order)};
    if (is_forced && comm_.rank() + 1 < comm_.size()) {
      Terms from_zeros = terms_;
      companion_.run(from_zeros);
      own.last_terms.assign(from_zeros.end() - order, from_zeros.end());
    }
    const auto before = companion_({0, last_terms_}, exclusive_scan(comm_, own, companion_));
    std::ranges::copy(before.last_terms, terms_.begin());
    companion_.run(terms_);

    last_terms_.assign(terms_.end() - order, terms_.end());
    broadcast(comm_, last_terms_, comm_.size() - 1);
  }

  Batch start(Range terms) const override {
    return batch_of({recurrence_.start.begin() + terms.begin, recurrence_.start.begin() + terms.end});
  }
  Batch take_terms(std::int64_t skipped) override {
    terms_.erase(terms_.begin(), terms_.begin() + std::ssize(last_terms_) + skipped);
    return batch_of(std::move(terms_));
  }

 protected:
  virtual Terms terms_of(NumberColumn column) const = 0;
  virtual Batch batch_of(Terms terms) const = 0;

  void keep_alone(Term term) {
    terms_ = last_terms_;
    terms_.push_back(std::move(term));
  }

  const Communicator& comm() const { return comm_; }
  const Recurrence<Term>& recurrence() const { return recurrence_; }
  const Terms& last_terms() const { return last_terms_; }

 private:
  const Communicator& comm_;
  Recurrence<Term> recurrence_;
  Companion<Ring> companion_;
  Terms last_terms_;
  Terms terms_;  ///< after the k that came before them
};

class ModularSequence final : public ScannedSequence<Residues> {
 public:
  ModularSequence(const Communicator& comm, Residues ring, Recurrence<ulong> recurrence)
      : ScannedSequence(comm, ring, std::move(recurrence)), ring_(ring) {}

  void jump_to(std::uint64_t index) override { keep_alone(far_term(ring_, recurrence(), index)); }

 private:
  Terms terms_of(NumberColumn column) const override {
    return {column.integers.begin(), column.integers.end()};
  }
  Batch batch_of(Terms terms) const override { return to_batch({{terms.begin(), terms.end()}, {}}); }

  Residues ring_;
};

class IntegerSequence final : public ScannedSequence<Integers> {
 public:
  IntegerSequence(const Communicator& comm, Recurrence<Integer> recurrence, TableFormat format)
      : ScannedSequence(comm, {}, std::move(recurrence)), format_(format) {}

  /// A few megabytes, however large the terms are and however fast they may grow within the round.
  std::int64_t terms_at_once() const override {
    constexpr double most_bits = 1 << 25;
    const auto most_log2 = [](const Terms& terms) {
      return std::ranges::max(terms, {}, &Integer::bits).log2();
    };
    const double growth = most_log2(recurrence().weights) + std::log2(recurrence().order());
    const double count = std::min(most_bits / (most_log2(last_terms()) + 1),
                                  std::sqrt(most_bits / (growth * comm().size() + 1e-3)));
    return std::clamp<std::int64_t>(std::llround(count), 1, Sequence::terms_at_once());
  }

  void jump_to(std::uint64_t index) override { keep_alone(far_term(recurrence(), index)); }

 private:
  Terms terms_of(NumberColumn column) const override { return to_integers(column); }
  Batch batch_of(Terms terms) const override { return to_batch(std::move(terms), format_); }

  TableFormat format_;
};

}  // namespace

std::unique_ptr<Sequence> modular_sequence(const Communicator& comm, Recurrence<ulong> recurrence,
                                           std::uint64_t modulus) {
  return std::make_unique<ModularSequence>(comm, Residues(modulus), std::move(recurrence));
}

std::unique_ptr<Sequence> integer_sequence(const Communicator& comm, Recurrence<Integer> recurrence,
                                           TableFormat format) {
  return std::make_unique<IntegerSequence>(comm, std::move(recurrence), format);
}

}  // namespace rankwise::recur
