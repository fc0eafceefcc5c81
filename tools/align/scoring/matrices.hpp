#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "align/core/scoring.hpp"

namespace rankwise::align {

/// A built-in matrix, such as "BLOSUM62", by its name in any case.
std::optional<SubstitutionMatrix> named_matrix(std::string_view name);

/// The built-in names, separated by commas.
std::string matrix_names();

/// Reads NCBI's format: comments after '#', a line of letters, and a row for each letter. Rows are the
/// query's letters, and the matrix need not be symmetric. Throws `bad_input`.
SubstitutionMatrix read_matrix(const std::string& path);

}  // namespace rankwise::align
