#include "sparse/recurrence.hpp"

#include "sparse/product.hpp"

namespace rankwise::sparse {
namespace {

constexpr int steps_together = 8;
constexpr std::int64_t chunk_rows = 256;

}  // namespace

template <class T>
struct Recurrence<T>::Steps {
  T* results[2];  ///< step k overwrites the result of step k - 2
  const T* source;
  const T* weights;
};

template <class T>
Recurrence<T>::Recurrence(Pencil& pencil) : pencil_(pencil) {
  const Pattern& pattern = pencil.inner().pattern;
  for (std::int64_t row = 0; row < pattern.rows(); ++row)
    lag_ = std::max(lag_, pattern.row(row).back() / chunk_rows - row / chunk_rows);

  const std::int64_t chunks = round_up(pattern.rows(), chunk_rows) / chunk_rows;
  std::vector<std::int64_t> distances(chunks, steps_together * (lag_ + 1));
  for (const Index row : pencil.border()) distances[row / chunk_rows] = 0;
  for (std::int64_t c = 1; c < chunks; ++c) distances[c] = std::min(distances[c], distances[c - 1] + 1);
  for (std::int64_t c = chunks - 1; c > 0; --c)
    distances[c - 1] = std::min(distances[c - 1], distances[c] + 1);
  lag_ = std::max<std::int64_t>(lag_, 1);
  for (const std::int64_t distance : distances)
    depths_.push_back(static_cast<int>(round_up(distance, lag_) / lag_));
}

template <class T>
void Recurrence<T>::set_matrix(std::span<const double> row_scales, double shift, double scale) {
  inner_.resize(pencil_.inner().a.size());
  outer_.resize(pencil_.outer().a.size());
  T* inner = inner_.data();
  T* outer = outer_.data();
  const Range own{0, pencil_.rows().size()};
  pencil_.for_each_entry([&](std::int64_t row, std::int64_t column, double a, double) {
    *(own.contains(column) ? inner : outer)++ =
        static_cast<T>(scale * (row_scales[row] * a - (column == row ? shift : 0)));
  });
}

template <class T>
void Recurrence<T>::take_steps(const Steps& steps, std::int64_t count) {
  const Pattern& pattern = pencil_.inner().pattern;
  const std::int64_t chunks = std::ssize(depths_);
  const auto advance = [&](std::int64_t step, std::int64_t chunk) {
    recur({pattern, inner_.data(), steps.results[(step + 1) % 2], steps.results[step % 2]},
          {chunk * chunk_rows, std::min((chunk + 1) * chunk_rows, pattern.rows())}, steps.source,
          steps.weights + step * dense::line_width<T>);
  };
  for (std::int64_t front = 0; front < chunks + (count - 1) * lag_; ++front) {
    for (std::int64_t step = 0, chunk = front; step < count && chunk >= 0; ++step, chunk -= lag_) {
      if (chunk < chunks && step < depths_[chunk]) advance(step, chunk);
    }
  }
  for (std::int64_t step = 0; step < count && pencil_.comm().size() > 1; ++step) {
    pencil_.halo().start(steps.results[(step + 1) % 2]);
    for (std::int64_t chunk = 0; chunk < chunks; ++chunk) {
      if (step >= depths_[chunk]) advance(step, chunk);
    }
    add_to_rows({pencil_.outer().pattern, outer_.data(), pencil_.halo().template finish<T>(),
                 steps.results[step % 2]},
                pencil_.border().data());
  }
}

template <class T>
dense::Vectors Recurrence<T>::run(const dense::Vectors& source, std::span<const T> weights) {
  dense::Vectors results[2] = {pencil_.space().zeros(dense::strip_width),
                               pencil_.space().zeros(dense::strip_width)};
  const auto lines = [](const dense::Vectors& strip) { return reinterpret_cast<T*>(strip.column(0)); };
  const std::int64_t count = std::ssize(weights) / dense::line_width<T>;
  static_assert(steps_together % 2 == 0, "each group of steps starts on the same result");
  for (std::int64_t first = 0; first < count; first += steps_together) {
    take_steps(
        {{lines(results[0]), lines(results[1])}, lines(source), &weights[first * dense::line_width<T>]},
        std::min<std::int64_t>(steps_together, count - first));
  }
  return std::move(results[(count + 1) % 2]);
}

template class Recurrence<float>;
template class Recurrence<double>;

}  // namespace rankwise::sparse
