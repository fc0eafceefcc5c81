#include "jd/report.hpp"

#include "io/number_format.hpp"
#include "io/table/complex_rows.hpp"
#include "jd/methods/corrections.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise::jd {
namespace {

using Rows = std::vector<std::array<double, 4>>;

/// In text, a flag is yes or no.
void write_rows(const Communicator& comm, const Destination& destination, std::vector<std::string> header,
                const Rows& rows, bool ends_in_flag) {
  const bool is_array = destination.format == TableFormat::npy;
  const std::size_t width = header.size();
  Batch batch;
  batch.rows = comm.is_root() ? rows.size() : 0;
  is_array ? batch.numbers.resize(width) : batch.texts.resize(width);
  std::array<char, number_room> digits{};
  for (std::size_t row = 0; row < batch.rows; ++row) {
    for (std::size_t j = 0; j < width; ++j) {
      const double value = rows[row][j];
      if (is_array) {
        batch.numbers[j].reals.push_back(value);
      } else if (ends_in_flag && j + 1 == width) {
        batch.texts[j].push_back(value != 0 ? "yes" : "no");
      } else {
        batch.texts[j].push_back({digits.data(), write_number(digits.data(), value)});
      }
    }
  }
  const auto writer = open_table_writer(comm, destination.job, destination.output,
                                        {.format = destination.format,
                                         .header = std::move(header),
                                         .columns = width,
                                         .rows = std::ssize(rows),
                                         .is_real = true});
  writer->write(batch);
  writer->finish();
}

/// For each column, what makes its first large entry real and positive. The largest would not do, as symmetry
/// gives ties.
std::vector<dense::Complex> phases_of(const Communicator& comm, const ComplexRows& own) {
  constexpr double large = 0.382;  // of the greatest square; unlikely to be a ratio in the vector
  std::vector<double> greatest(own.width);
  for (std::size_t k = 0; k < own.values.size(); ++k)
    greatest[k % own.width] = std::max(greatest[k % own.width], std::norm(own.values[k]));
  for (const std::vector<double>& theirs : all_gather(comm, greatest))
    std::ranges::transform(greatest, theirs, greatest.begin(), std::ranges::max);

  std::vector<dense::Complex> phases(own.width);
  for (std::size_t j = 0; j < own.width; ++j) {
    for (std::size_t row = 0; row < own.size() && phases[j] == 0.0; ++row) {
      const dense::Complex entry = own.row(row)[j];
      if (std::norm(entry) >= large * greatest[j]) phases[j] = std::conj(entry) / std::abs(entry);
    }
  }
  std::vector<dense::Complex> first(own.width);
  for (const auto& theirs : all_gather(comm, phases))
    std::ranges::transform(first, theirs, first.begin(),
                           [](auto earlier, auto later) { return earlier != 0.0 ? earlier : later; });
  return first;
}

}  // namespace

void write_values(const Problem& problem, const Pairs& pairs, const Destination& destination) {
  Rows rows;
  for (const Pair& pair : pairs.list)
    rows.push_back({static_cast<double>(rows.size() + 1), problem.user_value(pair.value),
                    problem.user_residual(pair.residual), pair.is_converged() ? 1.0 : 0.0});
  write_rows(problem.comm(), destination, {"index", "eigenvalue", "residual", "converged"}, rows,
             /*ends_in_flag=*/true);
}

void write_vectors(Problem& problem, const Pairs& pairs, const Destination& destination) {
  const auto phase = destination.job.enter(Phase::write);
  const bool is_complex = problem.pencil().is_complex();
  const std::size_t step = is_complex ? 2 * dense::strip_width : dense::strip_width;
  ComplexRows own(problem.space().own_rows() / (is_complex ? 2 : 1), pairs.size());
  for (std::size_t row = 0; row < own.size(); ++row) {
    std::ranges::transform(pairs.list, own.row(row).begin(), [&](const Pair& pair) {
      const double* entry = pairs.vectors.column(pair.column) + row * step;
      return dense::Complex(entry[0], is_complex ? entry[dense::strip_width] : 0);
    });
  }
  const std::vector<dense::Complex> phases = phases_of(problem.comm(), own);
  const double scale = problem.user_vector_scale();
  for (std::size_t k = 0; k < own.values.size(); ++k) own.values[k] *= scale * phases[k % own.width];
  const TablePlan plan{.format = destination.format,
                       .header = {},
                       .columns = own.width,
                       .rows = problem.space().dimension(),
                       .is_real = true,
                       .is_complex = is_complex};
  write_spread_rows(problem.comm(), destination.job, destination.output, plan, std::move(own));
}

void write_fill(Problem& problem, const Destination& destination) {
  const sparse::PencilRows whole = problem.pencil().gather_rows();
  const std::int64_t order = problem.space().dimension();
  const Rows rows = on_root(problem.comm(), [&] {
    Rows fills;
    for (std::int64_t size = 1; size < 2 * order; size *= 2) {
      const sparse::PencilRows blocks =
          block_diagonal_part(whole, 0, problem.pencil().is_complex() ? 2 * size : size);
      const sparse::QrPlan plan = plan_corrections(blocks.pattern);
      fills.push_back({static_cast<double>(std::min(size, order)),
                       static_cast<double>(blocks.pattern.entries()), static_cast<double>(plan.r_entries),
                       plan.flops});
    }
    return fills;
  });
  write_rows(problem.comm(), destination, {"block_size", "entries", "r_entries", "flops"}, rows,
             /*ends_in_flag=*/false);
}

}  // namespace rankwise::jd
