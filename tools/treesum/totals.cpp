#include "treesum/totals.hpp"

#include "treesum/accumulate.hpp"
#include "treesum/fixed_point.hpp"

namespace rankwise::treesum {
namespace {

using Status = Totals::Status;

struct Total {
  std::int64_t bits;
  Status status;
};

// A codec turns the bits of a value into what its operator takes, and a total back.

template <int Words>
struct RealSums {
  using Op = Sum<FixedPoint<Words>>;

  FixedPoint<Words> encode(std::int64_t bits) const {
    return FixedPoint<Words>::of(std::bit_cast<double>(bits), unit);
  }
  Total decode(const FixedPoint<Words>& sum) const {
    const double value = sum.to_double(unit);
    return {std::bit_cast<std::int64_t>(value), std::isfinite(value) ? Status::known : Status::overflowed};
  }

  int unit;
};

template <int Words>
struct IntegerSums {
  using Op = Sum<FixedPoint<Words>>;

  FixedPoint<Words> encode(std::int64_t value) const { return FixedPoint<Words>(value); }
  Total decode(const FixedPoint<Words>& sum) const {
    const auto value = static_cast<std::int64_t>(sum.words[0]);
    return {value, sum == encode(value) ? Status::known : Status::overflowed};
  }
};

/// Min and max, of integers and of reals, all as the least of integer keys. No key is as large as the
/// identity.
struct Extremes {
  using Op = Min<__int128_t>;

  /// Its own inverse.
  std::int64_t key_of(std::int64_t bits) const { return is_real && bits < 0 ? bits ^ INT64_MAX : bits; }
  __int128_t encode(std::int64_t bits) const { return is_max ? ~key_of(bits) : key_of(bits); }
  Total decode(__int128_t least) const {
    const auto key = static_cast<std::int64_t>(least);
    return {key_of(is_max ? ~key : key), least == key ? Status::known : Status::absent};
  }

  bool is_real;
  bool is_max;
};

class Accumulation {
 public:
  Accumulation(const Communicator& comm, const LargeArray<Range>& subtrees, std::int64_t count,
               Direction direction)
      : comm_(comm), subtrees_(subtrees), blocks_(comm, count), direction_(direction) {}

  template <class Codec>
  Totals run(Values values, Codec codec) const {
    const typename Codec::Op op;
    const auto size = static_cast<std::size_t>(blocks_.own().size());
    Preorder<typename Codec::Op> preorder{comm_, op, blocks_, LargeArray<std::int64_t>(size),
                                          LargeArray<ValueOf<typename Codec::Op>>(size, op.identity())};
    scatter(
        std::ssize(values.bits),
        [&](std::int64_t i) { return std::pair(values.positions[i], values.bits[i]); }, preorder.values,
        [&](auto& total, std::int64_t bits) { total = op(total, codec.encode(bits)); });
    values = {};
    scatter(
        std::ssize(subtrees_),
        [&](std::int64_t i) { return std::pair(subtrees_[i].begin, subtrees_[i].end); }, preorder.ends,
        [](std::int64_t& end, std::int64_t given) { end = given; });
    direction_ == Direction::up ? preorder.accumulate_up() : preorder.accumulate_down();

    Totals totals{std::move(preorder.ends), LargeArray<Status>(subtrees_.size())};
    totals.bits.resize(subtrees_.size());
    fetch(
        comm_, preorder.values, std::ssize(subtrees_),
        [&](std::int64_t i) { return blocks_.handle_of(subtrees_[i].begin); },
        [&](std::int64_t i, const auto& value) {
          const Total total = codec.decode(value);
          totals.bits[i] = total.bits;
          totals.statuses[i] = total.status;
        });
    return totals;
  }

 private:
  /// `item(i)` is a position and a word, and the rank that holds the position calls `store(element, word)`.
  template <class Item, class Elements, class Store>
  void scatter(std::int64_t count, Item item, Elements& elements, Store store) const {
    struct Message {
      std::int64_t index;
      std::int64_t word;
    };
    const auto write = [&](std::int64_t i, auto send) {
      const auto [position, word] = item(i);
      const Handle place = blocks_.handle_of(position);
      send(place.rank(), {place.index(), word});
    };
    tell<Message>(
        comm_, count, write, [&](Message message) { return &elements[message.index]; },
        [&](Message message) { store(elements[message.index], message.word); });
  }

  const Communicator& comm_;
  const LargeArray<Range>& subtrees_;
  Blocks blocks_;
  Direction direction_;
};

/// The bits that any sum of the values can take, with its sign: from 2^begin up to 2^end.
Range bits_of_sums(const Communicator& comm, const Values& values) {
  std::int64_t lowest = values.is_real ? 1024 : 0;
  std::int64_t highest = -1074;
  for (const std::int64_t bits : values.bits) {
    const Dyadic dyadic(values.is_real ? std::bit_cast<double>(bits) : static_cast<double>(bits));
    if (dyadic.magnitude == 0) continue;
    lowest = std::min<std::int64_t>(lowest, dyadic.exponent);
    highest =
        std::max(highest, dyadic.exponent + static_cast<std::int64_t>(std::bit_width(dyadic.magnitude)));
  }
  const auto headroom =
      static_cast<std::int64_t>(std::bit_width(all_reduce(comm, values.bits.size(), Sum<std::size_t>{})));
  return {all_reduce(comm, lowest, Min<std::int64_t>{}),
          all_reduce(comm, highest, Max<std::int64_t>{}) + headroom + 1};
}

}  // namespace

Totals find_totals(const Communicator& comm, const LargeArray<Range>& subtrees, std::int64_t count,
                   Values values, Direction direction, Operation operation) {
  const Accumulation accumulation(comm, subtrees, count, direction);
  const bool is_real = values.is_real;
  const auto run = [&](auto codec) { return accumulation.run(std::move(values), codec); };
  if (operation != Operation::sum) return run(Extremes{is_real, operation == Operation::max});
  const Range bits = bits_of_sums(comm, values);
  if (!is_real) return bits.size() <= 64 ? run(IntegerSums<1>()) : run(IntegerSums<2>());
  const auto unit = static_cast<int>(bits.begin);
  if (bits.size() <= 128) return run(RealSums<2>{unit});
  constexpr int words_for_any_doubles = 34;
  return bits.size() <= 256 ? run(RealSums<4>{unit}) : run(RealSums<words_for_any_doubles>{unit});
}

}  // namespace rankwise::treesum
