// The scanner on rows cut at random into rounds and ranks, against plain serial loops.
#include "scan/scanner.hpp"

#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "rankwise/error.hpp"
#include "support/properties.hpp"

namespace rankwise::test {
namespace {

using scan::Operation;
using scan::Settings;
using Wide = __int128_t;

struct Table {
  std::vector<NumberColumn> columns;
  std::vector<int> keys;  ///< empty for no restarts

  std::int64_t rows() const { return static_cast<std::int64_t>(columns.front().size()); }
};

NumberColumn rows_of(const NumberColumn& column, Range rows) {
  const std::int64_t turn = std::ssize(column.integers);
  return {slice(column.integers, {std::min(rows.begin, turn), std::min(rows.end, turn)}),
          slice(column.reals, {std::max(rows.begin, turn) - turn, std::max(rows.end, turn) - turn})};
}

void append(NumberColumn& column, const NumberColumn& more) {
  column.integers.insert(column.integers.end(), more.integers.begin(), more.integers.end());
  column.reals.insert(column.reals.end(), more.reals.begin(), more.reals.end());
}

/// The whole result on every rank. `cuts` holds each round's ranks in turn. An overflow throws its row.
std::vector<NumberColumn> scan_in_pieces(const Communicator& comm, const Table& table,
                                         const Settings& settings, const std::vector<Range>& cuts) {
  scan::Scanner scanner(comm, settings, table.columns.size());
  const std::size_t rounds = cuts.size() / comm.size();
  std::vector<std::vector<NumberColumn>> own(rounds);
  for (std::size_t step = 0; step < rounds; ++step) {
    const std::size_t round = settings.reverse ? rounds - 1 - step : step;
    const Range rows = cuts[round * comm.size() + comm.rank()];
    for (const NumberColumn& column : table.columns) own[round].push_back(rows_of(column, rows));
    TextColumn keys;
    for (std::int64_t row = rows.begin; !table.keys.empty() && row < rows.end; ++row) {
      keys.push_back(std::to_string(table.keys[row]));
    }
    scanner.scan(own[round], table.keys.empty() ? nullptr : &keys,
                 [&](std::size_t row, std::size_t, bool) { return std::to_string(rows.begin + row); });
  }
  std::vector<NumberColumn> result(table.columns.size());
  const auto all = all_gather(comm, own);
  for (std::size_t piece = 0; piece < cuts.size(); ++piece) {
    for (std::size_t c = 0; c < result.size(); ++c)
      append(result[c], all[piece % comm.size()][piece / comm.size()][c]);
  }
  if (settings.operation == Operation::affine) result.erase(result.begin());
  return result;
}

std::vector<NumberColumn> scan_cut_anywhere(const Table& table, const Settings& settings) {
  const Communicator comm;
  return scan_in_pieces(comm, table, settings, pick_cuts(table.rows(), pick(1, 3) * comm.size()));
}

std::vector<NumberColumn> scan_uncut(const Table& table, const Settings& settings) {
  return scan_in_pieces(Communicator(MPI_COMM_SELF), table, settings, {{0, table.rows()}});
}

template <class T>
std::vector<T> serial_start(Operation operation, std::size_t width, T largest, T smallest) {
  if (operation == Operation::affine) return {0};
  std::vector<T> start(width, operation == Operation::prod      ? 1
                              : operation == Operation::bit_and ? -1
                              : operation == Operation::min     ? largest
                              : operation == Operation::max     ? smallest
                                                                : 0);
  for (std::size_t i = 0; operation == Operation::matmul && i < width; i += scan::matrix_order(width) + 1)
    start[i] = 1;
  return start;
}

template <class T>
T serial_cell(const Settings& settings, const std::vector<T>& y, const std::vector<T>& x, std::size_t c) {
  const std::size_t k = scan::matrix_order(x.size());
  const std::vector<T>& left = settings.reverse ? x : y;
  const std::vector<T>& right = settings.reverse ? y : x;
  T dot = 0;
  switch (settings.operation) {
    case Operation::sum: return y[c] + x[c];
    case Operation::prod: return y[c] * x[c];
    case Operation::min: return std::min(y[c], x[c]);
    case Operation::max: return std::max(y[c], x[c]);
    case Operation::bit_and: return static_cast<T>(static_cast<Wide>(y[c]) & static_cast<Wide>(x[c]));
    case Operation::bit_or: return static_cast<T>(static_cast<Wide>(y[c]) | static_cast<Wide>(x[c]));
    case Operation::bit_xor: return static_cast<T>(static_cast<Wide>(y[c]) ^ static_cast<Wide>(x[c]));
    case Operation::affine: return x[0] * y[0] + x[1];
    case Operation::matmul:
      for (std::size_t i = 0; i < k; ++i) dot += left[c / k * k + i] * right[i * k + c % k];
  }
  return dot;
}

/// The serial loop in type `T`, on one `part` of the columns. A result beyond int64 throws its row.
template <class T, class Stored>
std::vector<NumberColumn> scan_serially(const Table& table, const Settings& settings,
                                        Buffer<Stored> NumberColumn::* part, T largest, T smallest) {
  const std::vector<T> start = serial_start(settings.operation, table.columns.size(), largest, smallest);
  std::vector<NumberColumn> result(start.size());
  for (NumberColumn& column : result) (column.*part).resize(table.rows());
  const auto reduce = [&](T value) {
    return settings.modulus ? static_cast<T>(static_cast<Wide>(value) % *settings.modulus) : value;
  };
  std::vector<T> y = start;
  for (std::int64_t step = 0; step < table.rows(); ++step) {
    const std::int64_t row = settings.reverse ? table.rows() - 1 - step : step;
    if (step > 0 && !table.keys.empty() && table.keys[row] != table.keys[row + (settings.reverse ? 1 : -1)])
      y = start;
    std::vector<T> x;
    x.reserve(table.columns.size());
    for (const NumberColumn& column : table.columns) x.push_back((column.*part)[row]);
    const auto show = [&] {
      for (std::size_t c = 0; c < y.size(); ++c) {
        const T shown = reduce(y[c]);
        if (shown > largest || shown < smallest) throw bad_input(std::to_string(row));
        (result[c].*part)[row] = static_cast<Stored>(shown);
      }
    };
    if (settings.exclusive) show();
    const std::vector<T> before = y;
    for (std::size_t c = 0; c < y.size(); ++c) y[c] = reduce(serial_cell(settings, before, x, c));
    if (!settings.exclusive) show();
  }
  return result;
}

Settings any_settings(const std::vector<Operation>& operations) {
  return {*rc::gen::elementOf(operations),
          pick(0, 1) == 1,
          pick(0, 1) == 1,
          {},
          static_cast<Collective>(pick(0, 2))};
}

/// `fill(column, random)` adds one row.
template <class Fill>
Table any_table(Operation operation, int most_rows, Fill fill) {
  std::mt19937_64 random(pick(0, 1 << 30));
  const int size = pick(1, 4);
  Table table;
  table.columns.resize(operation == Operation::affine   ? 2
                       : operation == Operation::matmul ? size * size
                                                        : size);
  const int rows = pick(0, most_rows);
  for (NumberColumn& column : table.columns) {
    for (int row = 0; row < rows; ++row) fill(column, random);
  }
  table.keys.resize(pick(0, 2) == 0 ? rows : 0);
  for (int& key : table.keys) key = random() % 6 == 0 ? 1 : 0;
  return table;
}

const std::vector ring_operations{Operation::sum, Operation::prod, Operation::affine, Operation::matmul};

RC_GTEST_PROP(Scanner, IntegersAreExactOrNameTheFirstOverflow, ()) {
  const Settings settings =
      any_settings({Operation::sum, Operation::prod, Operation::min, Operation::max, Operation::bit_and,
                    Operation::bit_or, Operation::bit_xor, Operation::affine, Operation::matmul});
  const int bits = settings.operation == Operation::sum ? pick(61, 64) : *rc::gen::element(2, 4, 20, 60);
  const Table table = any_table(settings.operation, 20, [&](NumberColumn& column, auto& random) {
    column.integers.push_back(static_cast<std::int64_t>(random()) >> (64 - bits));
  });
  std::vector<NumberColumn> expected;
  std::vector<NumberColumn> actual;
  const auto serial_error = capture_error([&] {
    expected = scan_serially<Wide>(table, settings, &NumberColumn::integers, INT64_MAX, INT64_MIN);
  });
  const auto error = capture_error([&] { actual = scan_cut_anywhere(table, settings); });
  RC_ASSERT(std::string(error ? error->what() : "") == (serial_error ? serial_error->what() : ""));
  RC_ASSERT(actual == expected);
}

RC_GTEST_PROP(Scanner, ResiduesMatchTheSerialLoop, ()) {
  Settings settings = any_settings(ring_operations);
  settings.modulus = *rc::gen::element<std::uint64_t>(1, 2, 1000, (1ULL << 61) - 1);
  const Table table = any_table(settings.operation, 20, [&](NumberColumn& column, auto& random) {
    column.integers.push_back(static_cast<std::int64_t>(random() % *settings.modulus));
  });
  RC_ASSERT(scan_cut_anywhere(table, settings) ==
            scan_serially<Wide>(table, settings, &NumberColumn::integers, INT64_MAX, INT64_MIN));
}

RC_GTEST_PROP(Scanner, RealsAreTheSerialLoopsToTheBit, ()) {
  const Settings settings = any_settings({Operation::sum, Operation::prod, Operation::min, Operation::max,
                                          Operation::affine, Operation::matmul});
  const Table table = any_table(settings.operation, 40, [](NumberColumn& column, auto& random) {
    column.reals.push_back(std::normal_distribution()(random));
  });
  RC_ASSERT(scan_cut_anywhere(table, settings) ==
            scan_serially(table, settings, &NumberColumn::reals, HUGE_VAL, -HUGE_VAL));
}

RC_GTEST_PROP(Scanner, ColumnsThatTurnRealDoNotDependOnTheCuts, ()) {
  Settings settings =
      any_settings({Operation::sum, Operation::sum, Operation::max, Operation::prod, Operation::affine});
  settings.reverse = false;
  Table table = any_table(settings.operation, 900, [](NumberColumn& column, auto& random) {
    column.integers.push_back(random() % 50 == 0 ? -1 : 1);
  });
  for (NumberColumn& column : table.columns) {
    column.make_real(pick<std::int64_t>(0, table.rows()));
    for (double& value : column.reals) value *= 1.001;
  }
  std::vector<NumberColumn> actual = scan_cut_anywhere(table, settings);
  RC_ASSERT(actual == scan_uncut(table, settings));

  for (NumberColumn& column : table.columns) column.make_real();
  const auto expected = scan_serially(table, settings, &NumberColumn::reals, HUGE_VAL, -HUGE_VAL);
  for (std::size_t c = 0; c < actual.size(); ++c) {
    actual[c].make_real();
    for (std::int64_t row = 0; row < table.rows(); ++row) {
      if (std::isfinite(expected[c].reals[row]))
        RC_ASSERT(std::abs(actual[c].reals[row] - expected[c].reals[row]) < 1e-9);
    }
  }
}

RC_GTEST_PROP(Scanner, LongSumsDependOnNeitherCutsNorVectors, ()) {
  const Settings settings = any_settings({Operation::sum});
  const double drift = *rc::gen::element(0.0, 0.1, 5.0);
  const Table table = any_table(Operation::sum, 4000, [&](NumberColumn& column, auto& random) {
    column.reals.push_back(std::normal_distribution(drift)(random) * (random() % 2000 == 0 ? 1e6 : 1));
  });
  const std::vector<NumberColumn> actual = scan_cut_anywhere(table, settings);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const bool same = scan_uncut(table, settings) == actual;
    hwy::SetSupportedTargetsForTest(0);
    RC_ASSERT(same);
  }
}

RC_GTEST_PROP(Scanner, SumsSurviveWhatWouldRuinABlockTotal, ()) {
  const double huge = *rc::gen::element(1e20, 1.5e308);
  Table table{{NumberColumn{{}, Buffer<double>(3000, 0.0)}}, {}};
  Buffer<double>& values = table.columns[0].reals;
  const int row = pick(1, 2900);
  values[0] = -huge;
  std::ranges::copy(std::array{huge, huge, -huge}, values.begin() + row);
  std::fill(values.begin() + row + 3, values.end(), 1.0);
  RC_ASSERT(scan_cut_anywhere(table, {}) ==
            scan_serially(table, {}, &NumberColumn::reals, HUGE_VAL, -HUGE_VAL));
}

}  // namespace
}  // namespace rankwise::test
