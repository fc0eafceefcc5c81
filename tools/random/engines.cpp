#include "random/engines.hpp"

#include <bit>
#include <functional>

#include "random/leap.hpp"
#include "rankwise/error.hpp"
#include "rankwise/operators.hpp"

namespace rankwise::random {
namespace {

using Word = std::uint64_t;
using ModularAffine = Affine<Word, ModularSum, ModularProduct>;
using ModularMatrix = MatrixProduct<Word, ModularSum, ModularProduct>;

/// The powers of one step. A rank skips the same distance in every round, so the last power is kept.
template <Operator Op>
class Jumps {
 public:
  Jumps(Op op, ValueOf<Op> step) : op_(op), step_(std::move(step)), last_(op.identity()) {}

  const Op& op() const { return op_; }
  const ValueOf<Op>& step() const { return step_; }

  const ValueOf<Op>& over(__uint128_t steps) {
    if (std::exchange(last_steps_, steps) != steps) last_ = power(step_, steps, op_);
    return last_;
  }

 private:
  Op op_;
  ValueOf<Op> step_;
  ValueOf<Op> last_;
  __uint128_t last_steps_ = 0;
};

/// Any affine generator. `Output` turns a state into a draw.
template <Operator Op, class Output>
class AffineEngine : public Engine {
 public:
  using Map = ValueOf<Op>;
  using State = decltype(Map::scale);

  AffineEngine(Op op, Map step, State state, UniformScale scale, Output output = {})
      : jumps_(op, step), state_(state), scale_(scale), output_(output) {
    for (std::size_t k = 0; k < strides_.size(); ++k) strides_[k] = power(step, k + 1, op);
  }

  UniformScale scale() const override { return scale_; }
  void skip(__uint128_t draws) override { state_ = jumps_.op().apply(jumps_.over(draws), state_); }

  /// Several draws come straight from one state, so that their products overlap.
  void draw(std::span<Word> draws) override {
    const Op op = jumps_.op();
    const auto strides = strides_;
    const Output output = output_;
    State state = state_;
    for (; draws.size() >= strides.size(); draws = draws.subspan(strides.size())) {
      const State from = state;
#pragma GCC unroll 4
      for (std::size_t k = 0; k < strides.size(); ++k) draws[k] = output(state = op.apply(strides[k], from));
    }
    for (Word& value : draws) value = output(state = op.apply(strides[0], state));
    state_ = state;
  }

 protected:
  State& state() { return state_; }

 private:
  Jumps<Op> jumps_;
  std::array<Map, 2> strides_{};
  State state_;
  UniformScale scale_;
  Output output_;
};

template <Operator Op, class Output>
std::unique_ptr<Engine> affine_engine(Op op, ValueOf<Op> step, decltype(step.scale) state, UniformScale scale,
                                      Output output) {
  return std::make_unique<AffineEngine<Op, Output>>(op, step, state, scale, output);
}

struct XorShiftRotate {
  Word operator()(__uint128_t state) const {
    const auto high = static_cast<Word>(state >> 64);
    return std::rotr(high ^ static_cast<Word>(state), static_cast<int>(high >> 58));
  }
};

using Wrapping = Affine<__uint128_t>;

class Pcg64 final : public AffineEngine<Wrapping, XorShiftRotate> {
 public:
  Pcg64(Map step, State state) : AffineEngine({}, step, state, {11, 0x1p53, /*by_reciprocal=*/true}) {
    for (int i = 0; i < leap_length; ++i) {
      leap_ = Wrapping()(leap_, step);
      for (int k = 0; k < 4; ++k) {
        scales_[k][i] = static_cast<std::uint32_t>(leap_.scale >> 32 * k);
        shifts_[k][i] = static_cast<std::uint32_t>(leap_.shift >> 32 * k);
      }
    }
  }

  void draw(std::span<Word> draws) override {
    for (; draws.size() >= leap_length; draws = draws.subspan(leap_length)) {
      leap_pcg64(state(), scales_, shifts_, draws.data());
      state() = Wrapping().apply(leap_, state());
    }
    AffineEngine::draw(draws);
  }

 private:
  Map leap_ = Wrapping().identity();
  WideLeap scales_{};
  WideLeap shifts_{};
};

using Lcg = AffineEngine<ModularAffine, std::identity>;

ModularAffine affine_modulo(Word modulus) { return {ModularSum(modulus), ModularProduct(modulus)}; }

class Minstd final : public Lcg {
 public:
  explicit Minstd(Word state)
      : Lcg(affine_modulo(minstd_modulus), {multiplier, 0}, state, {0, minstd_modulus}) {
    Word weight = 1;
    for (Word& next : weights_) next = weight = weight * multiplier % minstd_modulus;
  }

  void draw(std::span<Word> draws) override {
    for (; draws.size() >= leap_length; draws = draws.subspan(leap_length)) {
      leap_minstd(state(), weights_, draws.data());
      state() = state() * weights_.back() % minstd_modulus;
    }
    Lcg::draw(draws);
  }

 private:
  static constexpr Word multiplier = 48271;
  Leap weights_{};
};

/// One of the two recurrences of MRG32k3a. Its state is its last three values, the oldest first.
class MrgComponent {
 public:
  MrgComponent(Word modulus, std::array<Word, 3> weights, Word seed, Word stream)
      : modulus_(modulus),
        jumps_({3, ModularSum(modulus), ModularProduct(modulus)},
               {0, 1, 0, 0, 0, 1, weights[0], weights[1], weights[2]}),
        state_{seed, seed, seed} {
    std::vector<Word> matrix = jumps_.step();
    for (int i = 0; i < leap_length; ++i, matrix = jumps_.op()(matrix, jumps_.step())) {
      for (int j = 0; j < 3; ++j) weights_[j][i] = matrix[6 + j];
    }
    apply(power(jumps_.over(__uint128_t{1} << 127), stream, jumps_.op()));
  }

  void skip(__uint128_t draws) { apply(jumps_.over(draws)); }

  /// Fills `values`, and moves past the first `count` of them.
  void leap(Leap& values, std::size_t count) {
    leap_mrg(state_.data(), weights_, modulus_, values);
    for (std::size_t j = 0; j < 3; ++j) state_[j] = j + count < 3 ? state_[j + count] : values[j + count - 3];
  }

 private:
  void apply(const std::vector<Word>& matrix) {
    const std::vector<Word> column = {state_[0], 0, 0, state_[1], 0, 0, state_[2], 0, 0};
    const std::vector<Word> moved = jumps_.op()(matrix, column);
    state_ = {moved[0], moved[3], moved[6]};
  }

  Word modulus_;
  Jumps<ModularMatrix> jumps_;
  std::array<Word, 3> state_;
  std::array<Leap, 3> weights_{};
};

class Mrg32k3a final : public Engine {
 public:
  Mrg32k3a(Word seed, Word stream)
      : components_{MrgComponent(mrg_moduli[0], {mrg_moduli[0] - 810728, 1403580, 0}, seed, stream),
                    MrgComponent(mrg_moduli[1], {mrg_moduli[1] - 1370589, 0, 527612}, seed, stream)} {}

  UniformScale scale() const override { return {0, mrg_moduli[0] + 1, /*by_reciprocal=*/true}; }

  void skip(__uint128_t draws) override {
    for (MrgComponent& component : components_) component.skip(draws);
  }

  void draw(std::span<Word> draws) override {
    while (!draws.empty()) {
      const std::size_t count = std::min<std::size_t>(leap_length, draws.size());
      for (std::size_t k = 0; k < 2; ++k) components_[k].leap(values_[k], count);
      combine_mrg(values_, count == leap_length ? draws.data() : values_[0].data());
      if (count < leap_length) std::copy_n(values_[0].begin(), count, draws.begin());
      draws = draws.subspan(count);
    }
  }

 private:
  std::array<MrgComponent, 2> components_;
  std::array<Leap, 2> values_{};
};

/// Arithmetic that wraps at 2^64 is also right modulo any smaller power of two, once the high bits are
/// dropped.
struct LowBits {
  Word operator()(Word state) const { return state & mask; }
  Word mask;
};

}  // namespace

std::unique_ptr<Engine> make_pcg64(Word seed, Word stream) {
  const AffineMap<__uint128_t> step{__uint128_t{2549297995355413924} << 64 | 4865540595714422341,
                                    __uint128_t{stream} << 1 | 1};
  return std::make_unique<Pcg64>(step, Wrapping().apply(step, step.shift + seed));
}

std::unique_ptr<Engine> make_mrg32k3a(Word seed, Word stream) {
  if (seed == 0 || seed >= mrg_moduli[1]) {
    throw bad_input("mrg32k3a needs a --seed from 1 to " + std::to_string(mrg_moduli[1] - 1));
  }
  return std::make_unique<Mrg32k3a>(seed, stream);
}

std::unique_ptr<Engine> make_minstd(Word seed) {
  return std::make_unique<Minstd>(std::max<Word>(seed % minstd_modulus, 1));
}

std::unique_ptr<Engine> make_lcg(Word seed, Word multiplier, Word increment, __uint128_t modulus) {
  const auto reduced = [&](Word value) { return static_cast<Word>(value % modulus); };
  const AffineMap<Word> step{reduced(multiplier), reduced(increment)};
  const UniformScale scale{0, static_cast<double>(modulus)};
  if ((modulus & (modulus - 1)) == 0)
    return affine_engine(Affine<Word>(), step, seed, scale, LowBits{static_cast<Word>(modulus - 1)});
  return affine_engine(affine_modulo(static_cast<Word>(modulus)), step, reduced(seed), scale,
                       std::identity());
}

}  // namespace rankwise::random
