#include "exact/number_stream.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exact/columns.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

TableOptions with_literals(TableOptions options) {
  options.literals = true;
  return options;
}

}  // namespace

NumberStream::NumberStream(const Communicator& comm, Job& job, const ColumnSource& source,
                           std::optional<std::uint64_t> modulus)
    : comm_(comm),
      reader_(comm, job, source.path, with_literals(source.table)),
      modulus_(modulus),
      may_skip_rows_(source.table.skip_missing) {
  Selection selection;
  if (!schema().columns.empty()) selection.numbers = schema().choose(source.columns, {}, job);
  if (selection.numbers.size() > 1) {
    throw bad_input(
        fmt::format("{}: there are {} columns of numbers; give one value a row, or choose a column",
                    schema().name, selection.numbers.size()));
  }
  selection.type = modulus ? NumberType::residue : NumberType::as_written;
  selection.modulus = modulus.value_or(0);
  reader_.select(selection);
  starts_with_decimals_ = !selection.numbers.empty() && reader_.is_real(0);
}

std::optional<std::int64_t> NumberStream::known_rows() const {
  if (ended_) return rows_read_;
  return may_skip_rows_ ? std::nullopt : schema().rows;
}

NumberStream::Kind NumberStream::look_ahead(std::int64_t rows) {
  Kind kind = starts_with_decimals_ ? Kind::decimals : Kind::integers;
  for (Round round;
       !modulus_ && !known_rows() && kind != Kind::decimals && rows_read_ < rows && read_round(round);) {
    const NumberColumn& column = round.own.rows;
    const auto is_wanted = [&](std::size_t row) {
      return round.own.first_row + static_cast<std::int64_t>(row) < rows;
    };
    const auto is_wanted_fraction = [&](const Literal& literal) {
      return is_wanted(literal.row) && is_fractional(literal);
    };
    if (std::ranges::any_of(column.literals, is_wanted_fraction)) kind = Kind::fractions;
    if (!column.reals.empty() && is_wanted(column.integers.size())) kind = Kind::decimals;
    kind = std::ranges::max(all_gather(comm_, kind));
    agree(comm_, [&] { spool_.append(round); });
  }
  return kind;
}

bool NumberStream::read_round(Round& round) {
  ended_ = !reader_.read(batch_);
  if (ended_) return false;
  NumberColumn& column = round.own.rows =
      batch_.numbers.empty() ? NumberColumn() : std::move(batch_.numbers[0]);
  agree(comm_, [&] {
    if (!modulus_) return;
    for (const Literal& literal : std::exchange(column.literals, {})) {
      const auto objection = reduce_literal(column, literal, *modulus_);
      if (objection) throw bad_input(schema().place(batch_.line_of(literal.row)) + ": " + *objection);
    }
  });
  const Range own = place_in_order(comm_, static_cast<std::int64_t>(column.size()), rows_read_);
  round.own.first_row = own.begin;
  round.end_row = rows_read_;
  return true;
}

std::int64_t NumberStream::prepare(std::int64_t wanted) {
  while (rows_prepared_ - rows_taken_ < wanted) {
    Round round;
    if (next_spooled_ < spool_.size()) {
      agree(comm_, [&] { spool_.read(next_spooled_++, round); });
    } else if (!read_round(round)) {
      break;
    }
    rows_prepared_ = round.end_row;
    waiting_.push(std::move(round.own));
  }
  return std::min(wanted, rows_prepared_ - rows_taken_);
}

NumberColumn NumberStream::take(std::int64_t count, std::int64_t block) {
  const std::int64_t first = std::exchange(rows_taken_, rows_taken_ + count);
  return waiting_.take(comm_, [&](int rank) {
    const Range share = block_range(count, comm_.size(), rank, block);
    return Range{first + share.begin, first + share.end};
  });
}

NumberColumn NumberStream::take_everywhere(std::int64_t count) {
  NumberColumn all;
  for (NumberColumn& part : all_gather(comm_, take(count))) all.append(std::move(part));
  return all;
}

}  // namespace rankwise
