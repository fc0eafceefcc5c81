#pragma once

#include <string_view>

#include "align/input/records.hpp"

namespace rankwise::align {

/// The IUPAC codes, and the complement of each.
constexpr std::string_view nucleotide_codes = "ACGTURYSWKMBDHVN";
constexpr std::string_view complement_codes = "TGCAAYRSWMKVHDBN";

constexpr bool are_nucleotides(std::string_view letters) {
  return letters.find_first_not_of(nucleotide_codes) == std::string_view::npos;
}

constexpr bool looks_like_rna(std::string_view letters) {
  return letters.find('T') == std::string_view::npos && letters.find('U') != std::string_view::npos;
}

/// Fills in each record's `reverse_complement`. A pairs with T in a record that has a T, and with U in one
/// that has only U; a record with neither gets both complements, for its targets to choose from.
void add_reverse_complements(Share& share);

}  // namespace rankwise::align
