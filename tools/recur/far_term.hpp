// One term of a recurrence without forcing, in O(log n) products.
#pragma once

#include "recur/recurrence.hpp"

namespace rankwise::recur {

/// Throws `bad_input` at once if the term would not fit in memory.
void check_size_of_term(const Recurrence<Integer>& recurrence, std::uint64_t index);

Integer far_term(const Recurrence<Integer>& recurrence, std::uint64_t index);
ulong far_term(const Residues& ring, const Recurrence<ulong>& recurrence, std::uint64_t index);

/// The exact term, rounded once. Throws `bad_input` if that takes too many bits.
double far_term(const Recurrence<Rational>& recurrence, std::uint64_t index);

/// The same terms, by the recurrence of lowest order.
Recurrence<Integer> shortest_form(const Recurrence<Integer>& recurrence);

}  // namespace rankwise::recur
