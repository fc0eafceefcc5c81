// Sets of tall vectors whose rows are spread over the ranks.
//
// A complex vector is stored as a real one of twice the length, each real part followed by its imaginary
// part. Sparse operators then need no complex arithmetic: only the inner products and combinations here know
// of it.
#pragma once

#include <memory>

#include "dense/coefficients.hpp"
#include "dense/strip.hpp"
#include "io/large_array.hpp"
#include "rankwise/communicator.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::dense {

class VectorSpace;

struct ReturnToSpace {
  VectorSpace* space = nullptr;
  void operator()(double* memory) const;
};

using Strip = std::unique_ptr<double[], ReturnToSpace>;

/// The spare columns of the last strip are zero.
struct Vectors {
  std::int64_t count = 0;
  std::vector<Strip> strips{};

  /// A vector's entries are `strip_width` apart.
  double* column(std::int64_t index) const { return &strips[index / strip_width][index % strip_width]; }
};

/// Some whole strips of a set.
struct VectorsView {
  VectorsView(const Vectors& all) : count(all.count), strips(all.strips) {}
  VectorsView(const Vectors& all, std::int64_t first_strip, std::int64_t strip_count)
      : count(std::min(all.count - first_strip * strip_width, strip_count * strip_width)),
        strips(std::span(all.strips).subspan(first_strip, strip_count)) {}

  std::int64_t count;
  std::span<const Strip> strips;
};

/// Makes and combines vectors of one length. It must outlive them, as it keeps their memory for reuse: fresh
/// pages cost more than most passes over them. Only `inner_products` is collective.
class VectorSpace {
 public:
  /// `rows` are this rank's real rows, of `length` in all.
  VectorSpace(const Communicator& comm, std::int64_t length, Range rows, bool is_complex);

  VectorSpace(const VectorSpace&) = delete;
  VectorSpace& operator=(const VectorSpace&) = delete;

  const Communicator& comm() const { return comm_; }
  std::int64_t dimension() const { return length_ / parts_; }
  std::int64_t own_rows() const { return rows_.size(); }

  /// Not even the spare columns are set.
  Vectors unset(std::int64_t count);
  Vectors zeros(std::int64_t count);
  Vectors identity();

  /// New ones at each call, and the same at any rank count.
  Vectors random(std::int64_t count);
  void randomise(double* column);

  Vectors copy(VectorsView vectors);
  Vectors select(const Vectors& vectors, std::span<const std::int64_t> columns);
  void append(Vectors& vectors, Vectors more);
  void truncate(Vectors& vectors, std::int64_t count) const;

  /// left^H right. If that `is_hermitian`, only its upper triangle is set.
  Coefficients inner_products(VectorsView left, VectorsView right, bool is_hermitian = false) const;

  /// to += from weights
  void add_combination(VectorsView from, const Coefficients& weights, VectorsView to) const;

  /// Overwrites the leading strips with `vectors` `weights`, which has no more columns.
  void combine_in_place(VectorsView vectors, const Coefficients& weights) const;
  Vectors combine(Vectors vectors, const Coefficients& weights) const;

 private:
  friend ReturnToSpace;

  void allocate();

  const Communicator& comm_;
  std::int64_t length_;
  Range rows_;
  std::int64_t parts_;
  std::uint64_t draws_ = 0;
  std::vector<LargeArray<double>> slabs_;
  std::vector<double*> spare_;
};

}  // namespace rankwise::dense
