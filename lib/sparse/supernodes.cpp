#include "sparse/supernodes.hpp"

#include "sparse/cholmod.hpp"

namespace rankwise::sparse {
namespace {

template <class T>
std::vector<T> copy_of(const void* array, std::size_t count) {
  const auto* first = static_cast<const SuiteSparse_long*>(array);
  return {first, first + count};
}

Supernodes analyse(Cholmod& cholmod, cholmod_sparse* matrix, int ordering) {
  cholmod->nmethods = 1;
  cholmod->method[0].ordering = ordering;
  const auto factor = cholmod.own(cholmod_l_analyze(matrix, cholmod.get()), cholmod_l_free_factor);
  return {copy_of<Index>(factor->Perm, factor->n),
          copy_of<Index>(factor->super, factor->nsuper + 1),
          {static_cast<std::int64_t>(factor->n), copy_of<std::int64_t>(factor->pi, factor->nsuper + 1),
           copy_of<Index>(factor->s, factor->ssize)},
          cholmod->lnz,
          cholmod->fl};
}

}  // namespace

Supernodes find_supernodes(const Pattern& pattern, Factor factor, double dissect_above) {
  Cholmod cholmod;
  cholmod->supernodal = CHOLMOD_SUPERNODAL;
  const auto matrix = cholmod.transpose_of(pattern, factor == Factor::ldl ? 1 : 0, CHOLMOD_PATTERN);
  Supernodes best = analyse(cholmod, matrix.get(), factor == Factor::ldl ? CHOLMOD_AMD : CHOLMOD_COLAMD);
  if (best.flops <= dissect_above * static_cast<double>(pattern.entries())) return best;
  // SuiteSparse may have been built without METIS.
  capture_error([&] {
    Supernodes dissected = analyse(cholmod, matrix.get(), CHOLMOD_METIS);
    if (dissected.flops < best.flops) best = std::move(dissected);
  });
  return best;
}

}  // namespace rankwise::sparse
