#pragma once

#include <optional>

#include "io/table/writer.hpp"
#include "random/engines.hpp"

namespace rankwise::random {

enum class EngineKind { pcg64, mrg32k3a, minstd, lcg };
enum class Distribution { uniform, raw, normal, disc };

struct Request {
  std::int64_t count = 0;
  std::optional<EngineKind> engine;
  std::uint64_t seed = 1;
  std::uint64_t stream = 0;
  std::uint64_t skip = 0;
  Distribution distribution = Distribution::uniform;
  std::optional<std::int64_t> width;
  std::optional<std::uint64_t> multiplier;
  std::optional<std::uint64_t> increment;
  std::optional<__uint128_t> modulus;
};

/// The next `rows` rows of the engine's stream, which take a draw for each of the batch's columns.
void fill_rows(Engine& engine, Distribution distribution, std::size_t rows, Batch& batch);

/// Collective. Writes the rows that were asked for.
void generate(const Communicator& comm, Job& job, const Request& request, TableFormat format,
              OrderedOutput& output);

}  // namespace rankwise::random
