// Matrices of one pattern, each given by a few parameters: a shift, or the values of a file's stored entries.
#pragma once

#include <complex>

#include "io/table/matrix_market.hpp"
#include "sparse/pattern.hpp"

namespace rankwise::batchqr {

using Value = std::complex<double>;

struct StoredMatrix {
  std::string name;
  MatrixShape shape;
  std::vector<MatrixEntry> entries;
};

/// A matrix's entries are the `constants` plus its `terms`.
struct Family {
  /// Adds `factor` times a parameter, or times its conjugate, to an entry.
  struct Term {
    sparse::Index entry;
    sparse::Index parameter;
    Value factor;
    bool conjugates;
  };

  sparse::Pattern pattern;
  std::vector<Value> constants;
  std::vector<Term> terms;
  std::size_t parameters = 0;
  bool is_complex = false;  ///< whatever the parameters
};

/// A - shift B, where B is the identity if there is no `mass`. Throws `bad_input` if the shapes differ.
Family shifted_family(const StoredMatrix& matrix, const StoredMatrix* mass);

/// The matrix with other values in place of those stored. Its symmetry still holds.
Family family_of_values(const StoredMatrix& matrix);

/// Writes the entries of `Lanes` matrices, as `sparse::BatchedQr` takes them. `parameters` has the same
/// layout.
template <int Lanes>
void write_entries(const Family& family, bool is_complex, const double* parameters, double* entries) {
  const std::size_t step = is_complex ? 2 * Lanes : Lanes;
  for (std::size_t k = 0; k < family.constants.size(); ++k) {
    std::fill_n(entries + k * step, Lanes, family.constants[k].real());
    if (is_complex) std::fill_n(entries + k * step + Lanes, Lanes, family.constants[k].imag());
  }
  const auto add = [](double* __restrict to, double factor, const double* __restrict from) {
    for (int lane = 0; lane < Lanes; ++lane) to[lane] += factor * from[lane];
  };
  for (const Family::Term& term : family.terms) {
    double* entry = entries + term.entry * step;
    const double* parameter = parameters + term.parameter * step;
    add(entry, term.factor.real(), parameter);
    if (!is_complex) continue;
    const double sign = term.conjugates ? -1 : 1;
    add(entry, -sign * term.factor.imag(), parameter + Lanes);
    add(entry + Lanes, term.factor.imag(), parameter);
    add(entry + Lanes, sign * term.factor.real(), parameter + Lanes);
  }
}

}  // namespace rankwise::batchqr
