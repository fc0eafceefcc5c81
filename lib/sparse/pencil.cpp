#include "sparse/pencil.hpp"

#include "rankwise/collectives.hpp"
#include "sparse/product.hpp"

namespace rankwise::sparse {

Pencil::Pencil(const Communicator& comm, PencilRows rows, bool is_complex)
    : entries_(all_reduce(comm, rows.pattern.entries(), Sum<std::int64_t>{})),
      rows_(place_in_order(comm, rows.pattern.rows(), order_)),
      has_mass_(on_any_rank(comm, !rows.b.empty())),
      inner_(std::move(rows)),
      halo_(comm, rows_, split()),
      space_(comm, order_, rows_, is_complex) {}

/// Moves the entries in other ranks' columns to the outer part, and returns those columns.
std::vector<Index> Pencil::split() {
  if (rows_.size() == order_) return {};
  Pattern& pattern = inner_.pattern;
  std::int64_t kept = 0;
  for (std::int64_t row = 0, at = 0; row < rows_.size(); ++row) {
    for (; at < pattern.starts[row + 1]; ++at) {
      if (!rows_.contains(pattern.indices[at])) {
        outer_.copy_entry(inner_, at, pattern.indices[at]);
        continue;
      }
      if (has_mass_) inner_.b[kept] = inner_.b[at];
      inner_.a[kept] = inner_.a[at];
      pattern.indices[kept++] = static_cast<Index>(pattern.indices[at] - rows_.begin);
    }
    pattern.starts[row + 1] = kept;
    if (outer_.pattern.entries() == outer_.pattern.starts.back()) continue;
    outer_.pattern.end_row();
    border_.push_back(static_cast<Index>(row));
  }
  pattern.columns = rows_.size();
  pattern.indices.resize(kept);
  inner_.a.resize(kept);
  inner_.b.resize(has_mass_ ? kept : 0);

  std::vector<Index> wanted = outer_.pattern.indices;
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  for (Index& column : outer_.pattern.indices)
    column = static_cast<Index>(std::ranges::lower_bound(wanted, column) - wanted.begin());
  return wanted;
}

dense::Vectors Pencil::times(std::vector<double> PencilRows::* matrix, dense::VectorsView vectors) {
  dense::Vectors result = space_.unset(vectors.count);
  for (std::size_t i = 0; i < vectors.strips.size(); ++i) {
    double* y = result.strips[i].get();
    halo_.start(vectors.strips[i].get());
    multiply({inner_.pattern, (inner_.*matrix).data(), vectors.strips[i].get(), y});
    add_to_rows({outer_.pattern, (outer_.*matrix).data(), halo_.finish<double>(), y}, border_.data());
  }
  return result;
}

PencilRows Pencil::gather_rows() {
  PencilRows own{{order_, std::vector<std::int64_t>(rows_.size() + 1)}};
  for_each_entry([&](std::int64_t row, std::int64_t column, double a, double b) {
    own.pattern.indices.push_back(static_cast<Index>(rows_.begin + column));
    own.pattern.starts[row + 1] = own.pattern.entries();
    own.a.push_back(a);
    if (has_mass_) own.b.push_back(b);
  });
  PencilRows whole{{order_}};
  for (const PencilRows& part : gather(comm(), own)) {
    for (std::int64_t row = 0; row < part.pattern.rows(); ++row) {
      for (std::int64_t at = part.pattern.starts[row]; at < part.pattern.starts[row + 1]; ++at)
        whole.copy_entry(part, at, part.pattern.indices[at]);
      whole.pattern.end_row();
    }
  }
  return whole;
}

}  // namespace rankwise::sparse
