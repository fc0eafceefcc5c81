// The formats that spell the aligned letters out: gapped FASTA, and pairs in the layout of EMBOSS's srspair.
#include <array>
#include <utility>

#include "align/output/cigar.hpp"
#include "align/output/formats.hpp"
#include "io/utf8.hpp"

namespace rankwise::align {
namespace {

/// One of an alignment's two rows.
struct Row {
  std::string_view name;
  std::string_view letters;  ///< the aligned ones
  Range range;               ///< on the forward strand
  bool reverse;
  char gap_operation;
};

std::array<Row, 2> rows_of(const Hit& hit, const Alignment& alignment) {
  const auto part = [](std::string_view letters, Range range) {
    return letters.substr(range.begin, range.size());
  };
  return {{{hit.query->name, part(hit.query_letters(), alignment.query), hit.forward(alignment.query),
            hit.reverse, 'D'},
           {hit.target->name, part(hit.target->letters, alignment.target), alignment.target, false, 'I'}}};
}

void write_with_gaps(Text& text, const Row& row, std::span<const CigarRun> cigar) {
  std::string_view letters = row.letters;
  std::size_t since_gap = 0;
  for (const auto [operation, length] : cigar) {
    if (operation == row.gap_operation) {
      (text << letters.substr(0, since_gap)).repeat('-', length);
      letters.remove_prefix(std::exchange(since_gap, 0));
    } else {
      since_gap += length;
    }
  }
  text << letters;
}

void write_fasta(Text& text, const Hit& hit, const Alignment& alignment) {
  for (const Row& row : rows_of(hit, alignment)) {
    text << '>' << row.name << " start=" << row.range.begin << " end=" << row.range.end;
    text << " strand=" << (row.reverse ? '-' : '+') << " score=" << alignment.score << '\n';
    write_with_gaps(text, row, alignment.cigar);
    text << '\n';
  }
}

constexpr std::size_t margin_width = 21;
constexpr std::size_t block_width = 50;

/// Writes a row's part of a block between its first and last positions, which count from 1.
class BlockLines {
 public:
  explicit BlockLines(const Row& row)
      : name_(row.name),
        step_(row.reverse ? -1 : 1),
        last_(row.reverse ? row.range.end + 1 : row.range.begin) {}

  void write(Text& text, std::string_view part) {
    const std::int64_t letters = std::ssize(part) - std::ranges::count(part, '-');
    const std::string first = std::to_string(letters > 0 ? last_ + step_ : last_);
    last_ += step_ * letters;
    const std::size_t name_width = margin_width - 1 - first.size();
    const std::string_view name = first_letters(name_, std::min<std::size_t>(name_width - 1, 13));
    (text << name).repeat(' ', name_width - count_letters(name))
        << first << ' ' << part << ' ' << last_ << '\n';
  }

 private:
  std::string_view name_;
  std::int64_t step_;
  std::int64_t last_;
};

void write_marks(Text& text, std::string_view upper, std::string_view lower) {
  const auto mark = [](char a, char b) { return a == b ? '|' : a == '-' || b == '-' ? ' ' : '.'; };
  text.repeat(' ', margin_width);
  text.append(upper.size(), [&](char* out) { return std::ranges::transform(upper, lower, out, mark).out; })
      << '\n';
}

void write_pair_header(Text& text, const Hit& hit, const Alignment& alignment, ColumnCounts columns) {
  constexpr std::string_view rule = "#=======================================\n";
  const std::int64_t gaps = 2 * columns.all - alignment.query.size() - alignment.target.size();
  const auto write_share = [&](std::string_view label, std::int64_t count) {
    const std::int64_t tenths = (2000 * count + columns.all) / std::max<std::int64_t>(2 * columns.all, 1);
    text << label << count << '/' << columns.all << " (" << tenths / 10 << '.' << tenths % 10 << "%)\n";
  };
  text << rule << "# Aligned_sequences: 2\n# 1: " << hit.query->name << "\n# 2: " << hit.target->name << '\n';
  text << "# Length: " << columns.all << '\n';
  write_share("# Identity: ", columns.identical);
  write_share("# Gaps: ", gaps);
  text << "# Score: " << alignment.score << '\n' << rule << '\n';
}

void write_pair(Text& text, const Hit& hit, const Alignment& alignment) {
  const ColumnCounts columns = count_columns(alignment.cigar);
  write_pair_header(text, hit, alignment, columns);

  thread_local Text spelled;  // both rows, kept for its memory
  spelled.clear();
  const auto [query, target] = rows_of(hit, alignment);
  write_with_gaps(spelled, query, alignment.cigar);
  write_with_gaps(spelled, target, alignment.cigar);
  const std::string_view query_row = spelled.view().substr(0, columns.all);
  const std::string_view target_row = spelled.view().substr(columns.all);

  BlockLines above(query);
  BlockLines below(target);
  for (std::size_t column = 0; column < query_row.size(); column += block_width) {
    const std::string_view upper = query_row.substr(column, block_width);
    const std::string_view lower = target_row.substr(column, block_width);
    above.write(text, upper);
    write_marks(text, upper, lower);
    below.write(text, lower);
    text << '\n';
  }
}

}  // namespace

constexpr Format fasta_format = {"", write_fasta};
constexpr Format pair_format = {
    "########################################\n# Program: rw-align\n# Align_format: srspair\n"
    "########################################\n\n",
    write_pair};

}  // namespace rankwise::align
