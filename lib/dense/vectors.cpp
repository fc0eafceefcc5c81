#include "dense/vectors.hpp"

#include <numeric>

#include "rankwise/collectives.hpp"

namespace rankwise::dense {
namespace {

/// A chunk of a few strips fits the second cache, and is long enough for prefetching to pay.
constexpr std::int64_t chunk_rows = 1024;

std::int64_t strips_for(std::int64_t count) { return round_up(count, strip_width) / strip_width; }

/// Calls `visit(offset, rows)` on each chunk, where `offset` counts the numbers of a strip before it.
template <class Visit>
void for_each_chunk(std::int64_t rows, Visit visit) {
  for (std::int64_t first = 0; first < rows; first += chunk_rows)
    visit(first * strip_width, std::min(chunk_rows, rows - first));
}

/// A small matrix as tiles. A complex one has two more for each, with its imaginary part and minus that.
class Tiles {
 public:
  Tiles(std::int64_t rows, std::int64_t columns, bool is_complex)
      : rows_(rows),
        columns_(columns),
        depth_(is_complex ? 3 : 1),
        tiles_(strips_for(rows) * strips_for(columns) * depth_, Tile{}) {}

  Tiles(const Coefficients& matrix, bool is_complex) : Tiles(matrix.rows, matrix.columns, is_complex) {
    for_each_entry([&](std::int64_t i, std::int64_t j, auto part) {
      part(0) = matrix(i, j).real();
      if (is_complex) part(2) = -(part(1) = matrix(i, j).imag());
    });
  }

  /// After `add_products` on all ranks.
  Coefficients total(const Communicator& comm) {
    sum_over_ranks(comm,
                   {reinterpret_cast<double*>(tiles_.data()), tiles_.size() * strip_width * strip_width});
    Coefficients matrix(rows_, columns_);
    for_each_entry([&](std::int64_t i, std::int64_t j, auto part) {
      matrix(i, j) = {part(0), depth_ > 1 ? part(1) - part(2) : 0};
    });
    return matrix;
  }

  void add_products(std::int64_t i, std::int64_t j, std::int64_t rows, const double* left,
                    const double* right) {
    Tile* sums = at(i, j);
    add_strip_products({rows, strip_width}, left, right, sums[0]);
    if (depth_ == 1) return;
    add_strip_products({rows / 2, 2 * strip_width}, left, right + strip_width, sums[1]);
    add_strip_products({rows / 2, 2 * strip_width}, left + strip_width, right, sums[2]);
  }

  /// Adds a chunk of strip `j` of `from` times this matrix.
  void add_combination(VectorsView from, std::int64_t j, std::int64_t offset, std::int64_t rows, double* to) {
    for (std::int64_t i = 0; i < std::ssize(from.strips); ++i) {
      const Tile* weights = at(i, j);
      const double* source = &from.strips[i][offset];
      add_strip_combinations({rows, strip_width}, source, weights[0], to);
      if (depth_ == 1) continue;
      add_strip_combinations({rows / 2, 2 * strip_width}, source, weights[1], to + strip_width);
      add_strip_combinations({rows / 2, 2 * strip_width}, source + strip_width, weights[2], to);
    }
  }

 private:
  Tile* at(std::int64_t i, std::int64_t j) { return &tiles_[(j * strips_for(rows_) + i) * depth_]; }

  template <class Visit>
  void for_each_entry(Visit visit) {
    for (std::int64_t j = 0; j < columns_; ++j) {
      for (std::int64_t i = 0; i < rows_; ++i) {
        Tile* tile = at(i / strip_width, j / strip_width);
        visit(i, j, [=](int part) -> double& { return tile[part].at[i % strip_width][j % strip_width]; });
      }
    }
  }

  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t depth_;
  std::vector<Tile> tiles_;
};

/// In (-1, 1), from the finaliser of Steele, Lea and Flood's SplitMix.
double noise(std::uint64_t draw, std::int64_t row) {
  std::uint64_t bits = ((draw << 32) + row + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
}

void copy_columns(std::int64_t rows, const Vectors& from, std::span<const std::int64_t> columns,
                  const Vectors& to, std::int64_t first) {
  for_each_chunk(rows, [&](std::int64_t offset, std::int64_t count) {
    for (std::int64_t j = 0; j < std::ssize(columns); ++j) {
      const double* source = from.column(columns[j]) + offset;
      double* target = to.column(first + j) + offset;
      for (std::int64_t at = 0; at < count * strip_width; at += strip_width) target[at] = source[at];
    }
  });
}

}  // namespace

void ReturnToSpace::operator()(double* memory) const { space->spare_.push_back(memory); }

VectorSpace::VectorSpace(const Communicator& comm, std::int64_t length, Range rows, bool is_complex)
    : comm_(comm), length_(length), rows_(rows), parts_(is_complex ? 2 : 1) {}

/// Small strips share a huge page. A few lines between them keep their rows out of the same sets of the
/// cache.
void VectorSpace::allocate() {
  constexpr std::int64_t in_huge_page = (2 << 20) / sizeof(double);
  const std::int64_t size = (own_rows() + 9) * strip_width;
  LargeArray<double>& slab =
      slabs_.emplace_back(round_up(std::min(4 * size, size + 2 * in_huge_page), in_huge_page));
  const std::int64_t skew =
      std::min<std::int64_t>(std::ssize(slabs_) % 64 * 9 * strip_width, std::ssize(slab) % size);
  for (std::int64_t k = std::ssize(slab) / size - 1; k >= 0; --k) spare_.push_back(&slab[skew + k * size]);
}

Vectors VectorSpace::unset(std::int64_t count) {
  Vectors vectors{count};
  while (std::ssize(vectors.strips) < strips_for(count)) {
    if (spare_.empty()) allocate();
    vectors.strips.emplace_back(spare_.back(), ReturnToSpace{this});
    spare_.pop_back();
  }
  return vectors;
}

Vectors VectorSpace::zeros(std::int64_t count) {
  Vectors vectors = unset(count);
  for (const Strip& strip : vectors.strips) std::fill_n(strip.get(), own_rows() * strip_width, 0);
  return vectors;
}

Vectors VectorSpace::identity() {
  Vectors vectors = zeros(dimension());
  for (std::int64_t row = 0; row < own_rows(); row += parts_)
    vectors.column((rows_.begin + row) / parts_)[row * strip_width] = 1;
  return vectors;
}

Vectors VectorSpace::random(std::int64_t count) {
  Vectors vectors = unset(count);
  for (std::int64_t first = 0; first < count; first += strip_width) {
    double* entry = vectors.column(first);
    for (std::int64_t row = rows_.begin; row < rows_.end; ++row) {
      for (std::int64_t j = first; j < first + strip_width; ++j)
        *entry++ = j < count ? noise(draws_ + j, row) : 0;
    }
  }
  draws_ += count;
  return vectors;
}

void VectorSpace::randomise(double* column) {
  for (std::int64_t row = 0; row < own_rows(); ++row)
    column[row * strip_width] = noise(draws_, rows_.begin + row);
  ++draws_;
}

Vectors VectorSpace::copy(VectorsView vectors) {
  Vectors result = unset(vectors.count);
  for (std::size_t i = 0; i < result.strips.size(); ++i)
    std::copy_n(vectors.strips[i].get(), own_rows() * strip_width, result.strips[i].get());
  return result;
}

Vectors VectorSpace::select(const Vectors& vectors, std::span<const std::int64_t> columns) {
  Vectors chosen = zeros(std::ssize(columns));
  copy_columns(own_rows(), vectors, columns, chosen, 0);
  return chosen;
}

void VectorSpace::append(Vectors& vectors, Vectors more) {
  // The last of the new vectors fill the spare columns, so that the others need not move.
  std::vector<std::int64_t> fillers(
      std::min(round_up(vectors.count, strip_width) - vectors.count, more.count));
  std::iota(fillers.begin(), fillers.end(), more.count - std::ssize(fillers));
  copy_columns(own_rows(), more, fillers, vectors, vectors.count);
  vectors.count += more.count;
  truncate(more, more.count - std::ssize(fillers));
  std::ranges::move(more.strips, std::back_inserter(vectors.strips));
}

void VectorSpace::truncate(Vectors& vectors, std::int64_t count) const {
  vectors.strips.resize(strips_for(count));
  const std::int64_t spare =
      std::min(round_up(count, strip_width), std::exchange(vectors.count, count)) - count;
  for (std::int64_t row = 0; spare > 0 && row < own_rows(); ++row)
    std::fill_n(vectors.column(count) + row * strip_width, spare, 0);
}

Coefficients VectorSpace::inner_products(VectorsView left, VectorsView right, bool is_hermitian) const {
  Tiles sums(left.count, right.count, parts_ > 1);
  for_each_chunk(own_rows(), [&](std::int64_t offset, std::int64_t rows) {
    for (std::int64_t j = 0; j < std::ssize(right.strips); ++j) {
      for (std::int64_t i = 0; i < (is_hermitian ? j + 1 : std::ssize(left.strips)); ++i)
        sums.add_products(i, j, rows, &left.strips[i][offset], &right.strips[j][offset]);
    }
  });
  return sums.total(comm_);
}

void VectorSpace::add_combination(VectorsView from, const Coefficients& weights, VectorsView to) const {
  Tiles tiles(weights, parts_ > 1);
  for_each_chunk(own_rows(), [&](std::int64_t offset, std::int64_t rows) {
    for (std::int64_t j = 0; j < std::ssize(to.strips); ++j)
      tiles.add_combination(from, j, offset, rows, &to.strips[j][offset]);
  });
}

void VectorSpace::combine_in_place(VectorsView vectors, const Coefficients& weights) const {
  const std::int64_t chunk_size = std::min(chunk_rows, own_rows()) * strip_width;
  Tiles tiles(weights, parts_ > 1);
  const std::int64_t strips = strips_for(weights.columns);
  LargeArray<double> results(strips * chunk_size);
  for_each_chunk(own_rows(), [&](std::int64_t offset, std::int64_t rows) {
    for (std::int64_t j = 0; j < strips; ++j) {
      std::fill_n(&results[j * chunk_size], rows * strip_width, 0);
      tiles.add_combination(vectors, j, offset, rows, &results[j * chunk_size]);
    }
    for (std::int64_t j = 0; j < strips; ++j)
      std::copy_n(&results[j * chunk_size], rows * strip_width, &vectors.strips[j][offset]);
  });
}

Vectors VectorSpace::combine(Vectors vectors, const Coefficients& weights) const {
  combine_in_place(vectors, weights);
  vectors.count = weights.columns;
  vectors.strips.resize(strips_for(vectors.count));
  return vectors;
}

}  // namespace rankwise::dense
