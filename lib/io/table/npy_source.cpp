// NumPy arrays in rounds. Each rank reads its own rows, and every type becomes int64 or float64.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "io/number_format.hpp"
#include "io/table/cell.hpp"
#include "io/table/npy_header.hpp"
#include "io/table/source.hpp"
#include "io/table/transpose.hpp"
#include "io/table/vector_checks.hpp"

namespace rankwise {
namespace {

template <class Stored, class Wide>
void widen(const char* first, std::size_t stride, bool swap_bytes, Buffer<Wide>& values) {
  const auto convert = [&](auto swap) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      std::array<char, sizeof(Stored)> bytes;
      std::memcpy(bytes.data(), first + row * stride, bytes.size());
      if constexpr (swap) std::ranges::reverse(bytes);
      values[row] = static_cast<Wide>(+std::bit_cast<Stored>(bytes));
    }
  };
  swap_bytes ? convert(std::true_type()) : convert(std::false_type());
}

template <class Signed>
void widen_integers(const NpyHeader& header, const char* first, std::size_t stride, NumberColumn& column) {
  const auto convert =
      header.kind == 'i' ? widen<Signed, std::int64_t> : widen<std::make_unsigned_t<Signed>, std::int64_t>;
  convert(first, stride, header.big_endian, column.integers);
}

/// Fills `column`, which has its size, from values that lie `stride` bytes apart.
void decode(const NpyHeader& header, const char* first, std::size_t stride, NumberColumn& column) {
  if (header.kind == 'c') {
    const auto convert = header.item_bytes == 8 ? widen<float, double> : widen<double, double>;
    column.imaginaries.resize(column.reals.size());
    convert(first, stride, header.big_endian, column.reals);
    if (!column.reals.empty())
      convert(first + header.item_bytes / 2, stride, header.big_endian, column.imaginaries);
    return;
  }
  if (header.kind == 'f') {
    const auto convert = header.item_bytes == 4 ? widen<float, double> : widen<double, double>;
    return convert(first, stride, header.big_endian, column.reals);
  }
  switch (header.item_bytes) {
    case 1: return widen_integers<std::int8_t>(header, first, stride, column);
    case 2: return widen_integers<std::int16_t>(header, first, stride, column);
    case 4: return widen_integers<std::int32_t>(header, first, stride, column);
    default: return widen_integers<std::int64_t>(header, first, stride, column);
  }
}

class NpySource final : public TableSource {
 public:
  NpySource(const Communicator& comm, Job& job, SharedInput& input)
      : comm_(comm),
        job_(job),
        input_(input),
        header_(parse_npy_header(input.name(), input.head(npy_header_limit))) {
    if (header_.fortran_order) input.make_seekable();
    if (input.size() && *input.size() != header_.data_offset + header_.data_bytes()) {
      throw wrong_size(*input.size() > header_.data_offset + header_.data_bytes());
    }
    schema_.name = input.name();
    schema_.columns.assign(header_.columns,
                           {"", header_.holds_floats() ? ColumnInfo::Kind::real : ColumnInfo::Kind::integer});
    schema_.is_array = true;
    schema_.is_complex = header_.kind == 'c';
    schema_.is_vector = header_.is_vector;
    schema_.rows = header_.rows;
  }

  const Schema& schema() const override { return schema_; }
  std::int64_t first_position() const override { return 0; }
  std::int64_t first_line() const override { return 1; }

  ChunkReport read_chunk(const ChunkRequest& request, Batch& batch) override {
    job_.progress(static_cast<double>(request.position), static_cast<double>(header_.rows), "rows");
    const std::int64_t chunk_rows = rows_in_chunk(request, header_.columns);
    ChunkReport report = report_on_rows(comm_, request, chunk_rows, header_.rows);
    batch.rows = report.lines;

    read_columns(request.selection, report.begin, batch);
    if (request.position + comm_.size() * chunk_rows >= header_.rows) check_nothing_follows();
    drop_missing(request, batch, report);
    for (std::size_t slot = 0; slot < request.selection.texts.size(); ++slot) {
      for (std::size_t row = 0; row < batch.rows; ++row) {
        batch.texts[slot].push_back(text_of(batch.numbers[request.selection.numbers.size() + slot], row));
      }
    }
    convert(request, batch, report);
    return report;
  }

 private:
  Error wrong_size(bool too_long) const {
    return bad_input(fmt::format(
        "{}: {} the {} rows that its header declares; save or copy the array again", input_.name(),
        too_long ? "the file holds more than" : "the file is truncated before", header_.rows));
  }

  void read_items(std::int64_t first_item, std::span<char> bytes) {
    const std::int64_t offset =
        header_.data_offset + first_item * static_cast<std::int64_t>(header_.item_bytes);
    const std::size_t size = input_.read(offset, bytes);
    if (input_.size()) return;
    agree(comm_, [&] {
      if (size < bytes.size()) throw wrong_size(false);
    });
  }

  /// Reading to the end also makes zlib verify its checksum.
  void check_nothing_follows() {
    std::array<char, 1> byte{};
    if (!input_.size() && input_.read(header_.data_offset + header_.data_bytes(), byte) > 0)
      throw wrong_size(true);
  }

  /// Reads the selection's numbers and, after them, the columns that are wanted as text.
  void read_columns(const Selection& selection, std::int64_t first_row, Batch& batch) {
    std::vector<std::size_t> wanted = selection.numbers;
    wanted.insert(wanted.end(), selection.texts.begin(), selection.texts.end());
    batch.numbers.resize(wanted.size());
    const bool by_column = header_.fortran_order || (header_.columns == 1 && wanted.size() == 1);
    const std::size_t stride = header_.item_bytes * (by_column ? 1 : header_.columns);
    buffer_.resize(batch.rows * stride);
    if (!by_column) read_items(first_row * static_cast<std::int64_t>(header_.columns), buffer_);

    std::vector<char*> undecoded;
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
      NumberColumn& column = batch.numbers[slot];
      header_.holds_floats() ? column.reals.resize(batch.rows) : column.integers.resize(batch.rows);
      const std::int64_t first_item = static_cast<std::int64_t>(wanted[slot]) * header_.rows + first_row;
      if (header_.item_bytes == 8 && header_.kind != 'c' && !header_.big_endian) {
        const auto bytes =
            header_.kind == 'f' ? writable_chars(column.reals) : writable_chars(column.integers);
        by_column ? read_items(first_item, bytes) : undecoded.push_back(bytes.data());
        continue;
      }
      if (by_column) read_items(first_item, buffer_);
      const std::size_t start = by_column || batch.rows == 0 ? 0 : wanted[slot] * header_.item_bytes;
      decode(header_, buffer_.data() + start, stride, column);
    }
    for_each_strip(
        batch.rows, undecoded.size(),
        [&, cells = buffer_.data(), stride](std::size_t first, std::size_t count, std::size_t slot) {
          const char* const from = cells + 8 * wanted[slot];
          char* const to = undecoded[slot];
          for (std::size_t row = first; row < first + count; ++row)
            std::memcpy(to + 8 * row, from + stride * row, 8);
        });
  }

  /// Drops the rows that have a NaN or, if they are errors, stops at the first.
  void drop_missing(const ChunkRequest& request, Batch& batch, ChunkReport& report) const {
    const Selection& selection = request.selection;
    std::vector<std::pair<const Buffer<double>*, std::size_t>> suspects;
    for (std::size_t slot = 0; slot < batch.numbers.size(); ++slot) {
      const bool is_text = slot >= selection.numbers.size();
      const std::size_t column =
          is_text ? selection.texts[slot - selection.numbers.size()] : selection.numbers[slot];
      const Buffer<double>& reals = batch.numbers[slot].reals;
      if ((!is_text || column == selection.key) && find_non_finite(reals) < reals.size())
        suspects.emplace_back(&reals, column);
    }
    batch.is_known_finite = suspects.empty() && !schema_.is_complex;
    if (suspects.empty()) return;
    std::size_t kept = 0;
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const auto nan =
          std::ranges::find_if(suspects, [&](const auto& s) { return std::isnan((*s.first)[row]); });
      if (nan == suspects.end()) {
        for (NumberColumn& column : batch.numbers) {
          column.reals[kept] = column.reals[row];
          if (schema_.is_complex) column.imaginaries[kept] = column.imaginaries[row];
        }
        ++kept;
      } else if (request.skip_missing) {
        batch.extra_lines.push_back(kept);
        ++report.skipped_rows;
      } else {
        report.faults = {unusable("NaN", nan->second, static_cast<std::int64_t>(row), selection)};
        break;
      }
    }
    batch.truncate(kept);
  }

  /// Gives the numbers the type that the selection asks for, and stops at the first that cannot have it.
  void convert(const ChunkRequest& request, Batch& batch, ChunkReport& report) {
    const Selection& selection = request.selection;
    batch.numbers.resize(selection.numbers.size());
    const bool fits_int64 = header_.kind == 'i' || (header_.kind == 'u' && header_.item_bytes < 8);
    for (std::size_t slot = 0; slot < batch.numbers.size(); ++slot) {
      NumberColumn& column = batch.numbers[slot];
      if (request.is_real[slot]) {
        if (!fits_int64) {
          for (const std::int64_t bits : column.integers) {
            column.reals.push_back(static_cast<double>(static_cast<std::uint64_t>(bits)));
          }
          column.integers.clear();
        }
        column.make_real();
      } else if (fits_int64 && selection.type == NumberType::residue) {
        const std::uint64_t modulus = selection.modulus;
        for (std::int64_t& value : column.integers) value = residue_of(value, modulus);
      } else if (!fits_int64) {
        const std::size_t rows = make_whole(column, selection);
        if (rows == batch.rows) continue;
        report.faults = {
            unusable(storage_, selection.numbers[slot], batch.line_of(rows) - batch.first_line, selection)};
        batch.truncate(rows);
      }
    }
  }

  /// Returns the number of rows converted, and leaves the text of the next in `storage_`.
  std::size_t make_whole(NumberColumn& column, const Selection& selection) {
    const NumberColumn stored = std::exchange(column, {});
    for (std::size_t row = 0; row < stored.size(); ++row) {
      Cell cell;
      if (header_.kind == 'f') {
        cell = {Cell::Kind::real, 0, stored.reals[row], {}};
      } else if (header_.kind == 'u' && stored.integers[row] < 0) {
        cell = {Cell::Kind::wide_integer, 0, 0, text_of(stored, row)};
      } else {
        cell = {Cell::Kind::integer, stored.integers[row], 0, {}};
      }
      const std::optional<std::int64_t> value = whole_value(cell, selection);
      if (!value) {
        storage_ = std::string(text_of(stored, row));
        break;
      }
      column.integers.push_back(*value);
    }
    return column.size();
  }

  std::string_view text_of(const NumberColumn& column, std::size_t row) {
    char* out = digits_.data();
    if (header_.kind == 'f') return {out, write_number(out, column.reals[row])};
    if (header_.kind == 'u')
      return {out, write_number(out, static_cast<std::uint64_t>(column.integers[row]))};
    return {out, write_number(out, column.integers[row])};
  }

  Fault unusable(std::string_view text, std::size_t column, std::int64_t line,
                 const Selection& selection) const {
    return {line, describe_unusable(text, schema_.label(column), '.', selection.type)};
  }

  const Communicator& comm_;
  Job& job_;
  SharedInput& input_;
  NpyHeader header_;
  Schema schema_;
  Buffer<char> buffer_;
  std::array<char, number_room> digits_{};
  std::string storage_;
};

}  // namespace

std::unique_ptr<TableSource> open_npy(const Communicator& comm, Job& job, SharedInput& input) {
  return std::make_unique<NpySource>(comm, job, input);
}

}  // namespace rankwise
