// CSV and TSV. Both quote as RFC 4180 does, which is what R, pandas and spreadsheets read.
#include <algorithm>
#include <cmath>

#include "io/number_format.hpp"
#include "io/table/writer.hpp"

namespace rankwise {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// Needs room for twice the cell and two more bytes.
char* write_quoted(char* out, std::string_view cell) {
  *out++ = '"';
  for (const char letter : cell) {
    if (letter == '"') *out++ = '"';
    *out++ = letter;
  }
  *out++ = '"';
  return out;
}

char* write_text(char* out, std::string_view cell, char separator) {
  if (cell.empty()) return out;
  bool needs_quotes =
      is_blank(cell.front()) || is_blank(cell.back()) || cell.starts_with("# ") || cell.starts_with("##");
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const char letter = out[i] = cell[i];
    needs_quotes |= letter == separator || letter == '"' || letter == '\n' || letter == '\r';
  }
  return needs_quotes ? write_quoted(out, cell) : out + cell.size();
}

char* write_imaginary(char* out, double value) {
  *out++ = value < 0 ? '-' : '+';
  out = write_number(out, std::abs(value));
  *out++ = 'j';
  return out;
}

/// The commonest table, in the tightest loop.
template <class Integer>
char* write_one_column(char* out, const NumberColumn& column) {
  for (const std::int64_t value : column.integers) {
    out = write_number(out, static_cast<Integer>(value));
    *out++ = '\n';
  }
  for (const double value : column.reals) {
    out = write_number(out, value);
    *out++ = '\n';
  }
  return out;
}

class TextWriter final : public TableWriter {
 public:
  TextWriter(const Communicator& comm, Job& job, OrderedOutput& output, const TablePlan& plan)
      : job_(job),
        output_(output),
        separator_(plan.format == TableFormat::csv ? ',' : '\t'),
        unsigned_integers_(plan.unsigned_integers),
        is_complex_(plan.is_complex) {
    if (!comm.is_root() || plan.header.empty()) return;
    Batch header;
    header.rows = 1;
    for (const std::string& name : plan.header) header.texts.emplace_back().push_back(name);
    append(header);
  }

  void write(Batch& batch) override {
    const auto phase = job_.enter(Phase::write);
    append(batch);
    flush();
  }

  void finish() override { flush(); }

 private:
  void append(const Batch& batch) {
    std::size_t room =
        batch.rows * (batch.texts.size() * 3 + batch.numbers.size() * longest_number) + number_room;
    if (is_complex_) room *= 2;
    for (const TextColumn& column : batch.texts) room += 2 * column.bytes();
    const std::size_t start = text_.size();
    text_.resize(start + room);
    char* out = text_.data() + start;
    out = unsigned_integers_ ? write_rows<std::uint64_t>(out, batch) : write_rows<std::int64_t>(out, batch);
    text_.resize(out - text_.data());
  }

  template <class Integer>
  char* write_rows(char* out, const Batch& batch) const {
    if (batch.texts.empty() && batch.numbers.size() == 1 && !is_complex_)
      return write_one_column<Integer>(out, batch.numbers[0]);
    // Local copies, because the compiler must assume that writing a char changes any member.
    const char separator = separator_;
    const bool is_complex = is_complex_;
    const std::span texts(batch.texts);
    const std::span numbers(batch.numbers);
    for (std::size_t row = 0, rows = batch.rows; row < rows; ++row) {
      for (const TextColumn& column : texts) {
        out = write_text(out, column[row], separator);
        *out++ = separator;
      }
      for (const NumberColumn& column : numbers) {
        const std::size_t integers = column.integers.size();
        out = row < integers ? write_number(out, static_cast<Integer>(column.integers[row]))
                             : write_number(out, column.reals[row - integers]);
        if (is_complex) out = write_imaginary(out, column.imaginaries[row]);
        *out++ = separator;
      }
      out[-1] = '\n';
    }
    return out;
  }

  void flush() {
    output_.write(as_chars(text_));
    text_.clear();
  }

  static constexpr std::size_t longest_number = sizeof "-1.2345678901234567e-308";

  Job& job_;
  OrderedOutput& output_;
  char separator_;
  bool unsigned_integers_;
  bool is_complex_;
  Buffer<char> text_;  ///< the header waits here, so that an error in the first round leaves no output
};

}  // namespace

std::unique_ptr<TableWriter> open_text_writer(const Communicator& comm, Job& job, OrderedOutput& output,
                                              const TablePlan& plan) {
  return std::make_unique<TextWriter>(comm, job, output, plan);
}

}  // namespace rankwise
