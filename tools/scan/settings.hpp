#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "rankwise/scan.hpp"

namespace rankwise::scan {

enum class Operation { sum, prod, min, max, bit_and, bit_or, bit_xor, affine, matmul };

constexpr std::array<std::string_view, 9> operation_names{"sum", "prod", "min",    "max",   "and",
                                                          "or",  "xor",  "affine", "matmul"};

inline std::string_view name_of(Operation operation) {
  return operation_names[static_cast<std::size_t>(operation)];
}

inline bool is_bitwise(Operation operation) {
  return operation == Operation::bit_and || operation == Operation::bit_or || operation == Operation::bit_xor;
}

inline bool is_min_or_max(Operation operation) {
  return operation == Operation::min || operation == Operation::max;
}

struct Settings {
  Operation operation = Operation::sum;
  bool exclusive = false;
  bool reverse = false;
  std::optional<std::uint64_t> modulus;
  Collective collective = Collective::mpi;
};

}  // namespace rankwise::scan
