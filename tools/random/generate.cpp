#include "random/generate.hpp"

#include <array>

#include "random/distributions.hpp"
#include "rankwise/error.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::random {
namespace {

std::unique_ptr<Engine> make_engine(const Request& request) {
  const bool has_parameters = request.multiplier || request.increment || request.modulus;
  const EngineKind kind = request.engine.value_or(has_parameters ? EngineKind::lcg : EngineKind::pcg64);
  if (kind != EngineKind::lcg && has_parameters)
    throw bad_input("--multiplier, --increment and --modulus go with --engine lcg");
  if (kind == EngineKind::pcg64) return make_pcg64(request.seed, request.stream);
  if (kind == EngineKind::mrg32k3a) return make_mrg32k3a(request.seed, request.stream);
  if (request.stream != 0) throw bad_input("this engine has one stream; use --skip, or pcg64 or mrg32k3a");
  if (kind == EngineKind::minstd) return make_minstd(request.seed);
  if (!request.multiplier || !request.modulus)
    throw bad_input("--engine lcg needs --multiplier and --modulus");
  return make_lcg(request.seed, *request.multiplier, request.increment.value_or(0), *request.modulus);
}

std::int64_t columns_of(const Request& request) {
  if (request.distribution != Distribution::disc) return request.width.value_or(1);
  if (request.width > 2) throw bad_input("--dist disc gives two columns; leave out --width");
  return 2;
}

std::size_t padded(std::size_t count) { return round_up(static_cast<std::int64_t>(count), padding); }

/// A piece at a time, so that the draws stay in the first cache.
void draw_reals(Engine& engine, Distribution distribution, std::size_t count, Buffer<double>& values) {
  constexpr std::size_t piece = 1024;
  const UniformScale scale = engine.scale();
  alignas(64) std::array<std::uint64_t, piece> draws{};
  values.resize(padded(count));
  for (std::size_t first = 0; first < count; first += piece) {
    const std::size_t size = std::min(piece, count - first);
    engine.draw(std::span(draws).first(size));
    to_uniform(std::span(draws).first(padded(size)), scale, &values[first]);
    if (distribution == Distribution::normal) to_normal({&values[first], padded(size)}, 0.5 / scale.range);
  }
  values.resize(count);
}

/// Deals values, which come row by row in the first column, to all columns.
template <class T>
void deal_to_columns(Batch& batch, Buffer<T> NumberColumn::* part) {
  const std::size_t width = batch.numbers.size();
  Buffer<T>& values = batch.numbers[0].*part;
  for (std::size_t column = width; width > 1 && column-- > 0;) {
    Buffer<T>& own = batch.numbers[column].*part;
    if (column > 0) own.resize(batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) own[row] = values[row * width + column];
  }
  values.resize(batch.rows);
}

}  // namespace

void fill_rows(Engine& engine, Distribution distribution, std::size_t rows, Batch& batch) {
  batch.rows = rows;
  NumberColumn& first = batch.numbers.front();
  const std::size_t count = rows * batch.numbers.size();
  if (distribution == Distribution::raw) {
    first.integers.resize(count);
    engine.draw({reinterpret_cast<std::uint64_t*>(first.integers.data()), count});
    return deal_to_columns(batch, &NumberColumn::integers);
  }
  draw_reals(engine, distribution, count, first.reals);
  deal_to_columns(batch, &NumberColumn::reals);
  if (distribution != Distribution::disc) return;
  for (NumberColumn& column : batch.numbers) column.reals.resize(padded(rows), 0);
  to_disc(first.reals, batch.numbers[1].reals);
  batch.truncate(rows);
}

void generate(const Communicator& comm, Job& job, const Request& request, TableFormat format,
              OrderedOutput& output) {
  const std::unique_ptr<Engine> engine = make_engine(request);
  const std::int64_t width = columns_of(request);
  const UniformScale scale = engine->scale();
  const auto writer = open_table_writer(comm, job, output,
                                        {.format = format,
                                         .header = {},
                                         .unsigned_integers = scale.shift > 0 || scale.range >= 0x1p63,
                                         .columns = static_cast<std::size_t>(width),
                                         .is_vector = width == 1,
                                         .rows = request.count,
                                         .is_real = request.distribution != Distribution::raw});

  const std::int64_t round_rows =
      comm.size() * std::max<std::int64_t>((comm.size() > 1 ? 1 << 17 : 1 << 15) / width, 1);
  Batch batch;
  batch.numbers.resize(width);
  __uint128_t rows_to_skip = request.skip;
  for (std::int64_t done = 0, rows = 0; done < request.count; done += rows) {
    rows = std::min(round_rows, request.count - done);
    const Range own = block_range(rows, comm.size(), comm.rank());
    engine->skip((rows_to_skip + own.begin) * width);
    fill_rows(*engine, request.distribution, own.size(), batch);
    rows_to_skip = rows - own.end;
    writer->write(batch);
    job.count("rows", own.size());
    job.progress(static_cast<double>(done + rows), static_cast<double>(request.count), "rows");
  }
  writer->finish();
}

}  // namespace rankwise::random
