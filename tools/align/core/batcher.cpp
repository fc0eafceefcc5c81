#include "align/core/batcher.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "align/core/trace.hpp"

namespace rankwise::align {
namespace {

constexpr std::int64_t most_rows = 4096;
constexpr std::int64_t most_columns = 1 << 16;
constexpr double most_trace_bytes_a_pair = 512 << 10;
constexpr int most_lanes = 64;

/// Lengths within a quarter of each other mostly share a class.
std::int64_t length_class(std::int64_t length) {
  const int dropped = std::max(4, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length))) - 3);
  return length >> dropped << dropped;
}

std::pair<std::int64_t, std::int64_t> size_order(const BatchItem& item) {
  return {length_class(item.pair.rows()), item.pair.columns()};
}

/// How many items at the front have the very same query.
std::size_t same_query_run(std::span<const BatchItem> items) {
  const std::string_view query = items.front().pair.query;
  const auto same = [&](const BatchItem& item) {
    return item.pair.query.data() == query.data() && item.pair.query.size() == query.size();
  };
  return std::ranges::find_if_not(items, same) - items.begin();
}

/// A value that only an eighth of the items exceed.
template <class Measure>
double high_quantile(std::span<const BatchItem> items, Measure measure) {
  std::array<double, most_lanes> values{};
  std::ranges::transform(items, values.begin(), measure);
  const auto chosen = values.begin() + std::ssize(items) / 8;
  std::nth_element(values.begin(), chosen, values.begin() + std::ssize(items), std::greater());
  return *chosen;
}

}  // namespace

bool Batcher::accepts(Pair pair) const {
  // The ends of all lanes are found in 32-bit sums.
  const Score steepest =
      model_.best_substitution + 3 * Score{model_.scoring.gap_open + model_.scoring.gap_extend};
  return pair.rows() <= most_rows && pair.columns() <= most_columns &&
         pair.rows() * steepest <= INT32_MAX / 2;
}

// Under a matrix, lanes that share their query are much faster, so a query with many targets keeps them
// apart.
void Batcher::align(std::span<BatchItem> items, Detail detail) {
  if (!model_.scoring.matrix) return align_similar(items, detail);
  auto mixed_end = items.begin();
  for (std::span<BatchItem> rest = items; !rest.empty();) {
    const std::span<BatchItem> run = rest.first(same_query_run(rest));
    rest = rest.subspan(run.size());
    if (std::ssize(run) >= batch_lanes(1)) {
      align_similar(run, detail);
    } else {
      for (BatchItem& item : run) std::swap(*mixed_end++, item);
    }
  }
  align_similar({items.begin(), mixed_end}, detail);
}

void Batcher::align_similar(std::span<BatchItem> items, Detail detail) {
  for (const Attempt attempt : {Attempt::guess, Attempt::certain}) {
    if (!std::ranges::is_sorted(items, {}, size_order)) std::ranges::sort(items, {}, size_order);
    for (std::span<BatchItem> rest = items; !rest.empty();)
      rest = rest.subspan(run_next_batch(rest, detail, attempt));
    const auto failed = [](const BatchItem& item) { return !item.solved && item.score != End::unreached; };
    items = {items.begin(), std::ranges::partition(items, failed).begin()};
  }
}

/// Takes a batch from the front of the items, and returns its size.
std::size_t Batcher::run_next_batch(std::span<BatchItem> items, Detail detail, Attempt attempt) {
  const Pair first = items.front().pair;
  const auto unlike = [&](const BatchItem& item) {
    return length_class(item.pair.rows()) > 2 * first.rows() + 16 ||
           item.pair.columns() > 2 * first.columns() + 16 || 2 * item.pair.columns() + 16 < first.columns();
  };
  items = items.first(std::min<std::size_t>(items.size(), most_lanes));
  items = {items.begin(), std::ranges::find_if(items, unlike)};
  const int lane_bytes = lane_bytes_for(items, attempt);
  items = items.first(std::min<std::size_t>(items.size(), batch_lanes(lane_bytes)));
  const auto columns = [](const BatchItem& item) { return item.pair.columns(); };
  if (!std::ranges::is_sorted(items, {}, columns)) std::ranges::sort(items, {}, columns);

  const Batch batch{items, detail, lane_bytes, band_for(items, attempt)};
  if (pays(batch)) {
    align_batch(model_, batch, scratch_, trace_);
    if (attempt == Attempt::guess) learn_from(items);
  }
  return items.size();
}

int Batcher::lane_bytes_for(std::span<const BatchItem> items, Attempt attempt) const {
  if (!model_.local()) return model_.on_bits() ? 4 : model_.difference_bytes;
  Score highest = 0;
  for (const BatchItem& item : items)
    highest = std::max(highest, model_.best_gain(item.pair.rows(), item.pair.columns()));
  if (attempt == Attempt::guess) highest = std::min(highest, usual_score_);
  return model_.absolute_fits(1, highest) ? 1 : model_.absolute_fits(2, highest) ? 2 : 4;
}

Band Batcher::band_for(std::span<const BatchItem> items, Attempt attempt) const {
  if (model_.mode != Mode::global) return {};
  Band all{0, 0};
  for (const BatchItem& item : items) {
    const auto guess = static_cast<std::int64_t>(straying_share_ * static_cast<double>(item.pair.rows())) + 1;
    const Band own = band_around(
        item.pair, attempt == Attempt::guess ? guess : straying_limit(model_, item.pair, item.score));
    all = {std::min(all.lowest, own.lowest), std::max(all.highest, own.highest)};
  }
  return all;
}

/// Compares the vector steps of the batch with those of its pairs as tiles.
bool Batcher::pays(const Batch& batch) const {
  const double lanes = batch_lanes(batch.lane_bytes);
  const double lane_rows = model_.on_bits() ? word_rows : 1;
  const double column_cost = model_.on_bits() ? 1 : 4;
  double alone = 0;
  double rows = 0;
  for (const BatchItem& item : batch.items) {
    rows = std::max(rows, static_cast<double>(item.pair.rows()));
    alone += (std::ceil(static_cast<double>(item.pair.rows()) / (lanes * lane_rows)) + column_cost) *
             (static_cast<double>(item.pair.columns()) + 3 * lanes);
  }
  rows = std::min(rows, static_cast<double>(batch.band.highest - batch.band.lowest) + lane_rows + 1);
  double together =
      (std::ceil(rows / lane_rows) + column_cost) * static_cast<double>(batch.items.back().pair.columns());
  if (model_.scoring.matrix && rows > 400 && same_query_run(batch.items) < batch.items.size())
    together *= 2;  // its profiles leave the cache
  const double trace_bytes = together * batch.lane_bytes * (model_.on_bits() ? 3 : 1);
  return together < alone && (batch.detail == Detail::score_only || trace_bytes <= most_trace_bytes_a_pair);
}

void Batcher::learn_from(std::span<const BatchItem> items) {
  if (model_.local()) {
    usual_score_ = static_cast<Score>(
        high_quantile(items, [](const BatchItem& item) { return static_cast<double>(item.score); }));
  } else if (model_.mode == Mode::global) {
    straying_share_ = 1.08 * high_quantile(items, [&](const BatchItem& item) {
                        return static_cast<double>(straying_limit(model_, item.pair, item.score)) /
                               static_cast<double>(item.pair.rows());
                      });
  }
}

}  // namespace rankwise::align
