#include "jd/input/pencil_file.hpp"

#include <fmt/core.h>

#include "io/table/market_reader.hpp"
#include "job/memory.hpp"
#include "rankwise/collectives.hpp"
#include "sparse/assembly.hpp"

namespace rankwise::jd {
namespace {

using dense::Complex;
using sparse::Index;

struct OwnEntries {
  std::string name;
  MatrixShape shape;
  Range rows;
  std::vector<MatrixEntry> entries;
};

/// Two lists of entries on their common pattern, which includes the diagonal.
struct Merged {
  sparse::Pattern pattern;
  std::vector<Complex> first;
  std::vector<Complex> second;
};

Merged merge(const OwnEntries& own, std::vector<MatrixEntry> entries,
             const std::vector<MatrixEntry>& others) {
  const std::size_t count = entries.size();
  entries.insert(entries.end(), others.begin(), others.end());
  for (auto row = static_cast<Index>(own.rows.begin); row < own.rows.end; ++row)
    entries.push_back({row, row, 0});
  sparse::Assembly assembly = sparse::assemble(own.rows, own.shape.columns, entries);
  Merged merged{std::move(assembly.pattern), {}, {}};
  merged.first.resize(merged.pattern.entries());
  merged.second.resize(others.empty() ? 0 : merged.pattern.entries());
  for (std::size_t k = 0; k < count + others.size(); ++k)
    (k < count ? merged.first : merged.second)[assembly.slots[k]] += entries[k].value;
  return merged;
}

std::string text_of(Complex value) {
  return value.imag() == 0 ? fmt::format("{}", value.real())
                           : fmt::format("{}{:+}j", value.real(), value.imag());
}

Error not_hermitian(const OwnEntries& own, const MatrixEntry& entry, Complex across) {
  const std::string place = fmt::format("{}: entry ({}, {}) is {}", own.name, entry.row + 1, entry.column + 1,
                                        text_of(entry.value));
  if (entry.row == entry.column)
    return bad_input(place + ", but a Hermitian matrix has a real diagonal; correct it");
  return bad_input(fmt::format(
      "{} but entry ({}, {}) is {}, so the matrix is not {}; correct it, or the banner's symmetry", place,
      entry.column + 1, entry.row + 1, text_of(across),
      own.shape.is_complex ? "Hermitian" : "symmetric or Hermitian"));
}

/// The mean of the matrix and its `adjoint`, which may differ as much as rounding in their assembly explains.
std::vector<MatrixEntry> hermitian_part(const OwnEntries& own, const std::vector<MatrixEntry>& adjoint) {
  Merged both = merge(own, own.entries, adjoint);
  both.second.resize(both.first.size());
  std::vector<MatrixEntry> means;
  for (Index row = 0; row < both.pattern.rows(); ++row) {
    double largest = 0;
    for (std::int64_t at = both.pattern.starts[row]; at < both.pattern.starts[row + 1]; ++at)
      largest = std::max(largest, std::abs(both.first[at]));
    for (std::int64_t at = both.pattern.starts[row]; at < both.pattern.starts[row + 1]; ++at) {
      const MatrixEntry entry{static_cast<Index>(own.rows.begin + row), both.pattern.indices[at],
                              both.first[at]};
      if (std::abs(entry.value - both.second[at]) > 1e-12 * std::abs(entry.value) + 1e-13 * largest)
        throw not_hermitian(own, entry, std::conj(both.second[at]));
      means.push_back({entry.row, entry.column, entry.value / 2.0 + both.second[at] / 2.0});
    }
  }
  return means;
}

void make_hermitian(const Communicator& comm, OwnEntries& own) {
  const Symmetry symmetry = own.shape.symmetry;
  if (!own.shape.is_complex && (symmetry == Symmetry::symmetric || symmetry == Symmetry::hermitian)) return;
  std::vector<std::vector<MatrixEntry>> outgoing(comm.size());
  for (const MatrixEntry& entry : own.entries)
    outgoing[block_owner(own.shape.rows, comm.size(), entry.column)].push_back(
        {entry.column, entry.row, std::conj(entry.value)});
  std::vector<MatrixEntry> adjoint;
  for (const auto& some : all_to_all(comm, std::move(outgoing)))
    adjoint.insert(adjoint.end(), some.begin(), some.end());
  own.entries = agree(comm, [&] { return hermitian_part(own, adjoint); });
}

OwnEntries read_hermitian(const Communicator& comm, Job& job, const std::string& path) {
  SharedInput input(comm, path);
  MarketReader reader(comm, job, input);
  const MatrixShape& shape = reader.shape();
  if (shape.rows != shape.columns || shape.rows == 0)
    throw bad_input(fmt::format("{}: the matrix is {} by {}; give a square one that is not empty",
                                input.name(), shape.rows, shape.columns));
  check_order(comm, input.name(), shape.rows, shape.is_complex);
  OwnEntries own{input.name(), shape, block_range(shape.rows, comm.size(), comm.rank()), {}};
  reader.deal([&](std::int64_t row) { return block_owner(shape.rows, comm.size(), row); },
              [&](const MatrixEntry& entry) { own.entries.push_back(entry); });
  make_hermitian(comm, own);
  return own;
}

/// x + iy becomes the rows (x, -y) and (y, x). Zeros are left out, except on the diagonal.
sparse::PencilRows as_real_rows(const Merged& merged, const OwnEntries& own, bool has_mass, int parts) {
  sparse::PencilRows rows{{merged.pattern.columns * parts}};
  rows.pattern.indices.reserve(merged.pattern.entries() * parts * parts);
  rows.a.reserve(rows.pattern.indices.capacity());
  for (std::int64_t row = 0; row < merged.pattern.rows() * parts; ++row) {
    for (std::int64_t at = merged.pattern.starts[row / parts]; at < merged.pattern.starts[row / parts + 1];
         ++at) {
      for (int part = 0; part < parts; ++part) {
        const auto real_of = [&](Complex value) {
          return part == row % parts ? value.real() : part == 0 ? value.imag() : -value.imag();
        };
        const Index column = merged.pattern.indices[at] * parts + part;
        const double a = real_of(merged.first[at]);
        const double b = merged.second.empty() ? 0 : real_of(merged.second[at]);
        if (!std::isfinite(a) || !std::isfinite(b))
          throw bad_input(
              fmt::format("{}: the entries in row {} add up to more than float64 holds; rescale the matrix",
                          own.name, own.rows.begin + row / parts + 1));
        if (a == 0 && b == 0 && column != own.rows.begin * parts + row) continue;
        rows.pattern.indices.push_back(column);
        rows.a.push_back(a);
        if (has_mass) rows.b.push_back(b);
      }
    }
    rows.pattern.end_row();
  }
  return rows;
}

}  // namespace

void check_order(const Communicator& comm, const std::string& name, std::int64_t order, bool is_complex) {
  constexpr double least_bytes_in_row = 512;
  const double rows = static_cast<double>(order) * (is_complex ? 2 : 1);
  if (rows > INT32_MAX)
    throw bad_input(
        fmt::format("{}: the order is over the limit of {}", name, INT32_MAX / (is_complex ? 2 : 1)));
  if (rows * least_bytes_in_row > find_memory(comm).of_rank * comm.size())
    throw failure(fmt::format("{}: out of memory, as an order of {} needs over {:.1f} GB; use more nodes",
                              name, order, rows * least_bytes_in_row / 1e9));
}

Input read_pencil(const Communicator& comm, Job& job, const std::string& path, const std::string& mass_path) {
  const auto phase = job.enter(Phase::read);
  OwnEntries a = read_hermitian(comm, job, path);
  const OwnEntries b = mass_path.empty() ? OwnEntries() : read_hermitian(comm, job, mass_path);
  if (!mass_path.empty() && b.shape.rows != a.shape.rows)
    throw bad_input(fmt::format("{}: the mass matrix has order {}, but {} has {}; give one of that order",
                                b.name, b.shape.rows, a.name, a.shape.rows));
  const bool is_complex = a.shape.is_complex || b.shape.is_complex;
  return {a.name, b.name, a.shape.rows, is_complex, agree(comm, [&] {
            return as_real_rows(merge(a, std::move(a.entries), b.entries), a, !mass_path.empty(),
                                is_complex ? 2 : 1);
          })};
}

}  // namespace rankwise::jd
