// SAM's alignment lines, as in the SAM specification 1.6.
#include <utility>

#include "align/output/cigar.hpp"
#include "align/output/formats.hpp"
#include "io/utf8.hpp"

namespace rankwise::align {
namespace {

constexpr int reverse_flag = 16;
constexpr int secondary_flag = 256;
constexpr std::size_t max_name_length = 254;
constexpr std::int32_t max_run_length = (1 << 28) - 1;

/// A line that starts with '@' would be a header.
Text& write_name(Text& text, std::string_view name) {
  const bool like_header = name.starts_with('@');
  if (like_header) text << '_';
  return text << first_letters(name, max_name_length).substr(like_header ? 1 : 0);
}

void write_letters_and_quality(Text& text, std::string_view letters, std::string_view quality, bool reverse) {
  text.append(letters.size(),
              [&](char* out) { return std::ranges::replace_copy(letters, out, '*', 'X').out; });
  text << (letters.empty() ? "*\t" : "\t");
  if (quality.empty()) {
    text << '*';
  } else if (reverse) {
    text.append(quality.size(), [&](char* out) { return std::ranges::reverse_copy(quality, out).out; });
  } else {
    text << quality;
  }
}

void write_run(Text& text, char operation, std::int64_t length) {
  for (; length > 0; length -= max_run_length)
    text << std::min<std::int64_t>(length, max_run_length) << operation;
}

void write_clipped_cigar(Text& text, const Alignment& alignment, std::int64_t query_length,
                         ColumnCounts columns) {
  write_run(text, 'S', alignment.query.begin);
  if (columns.all <= max_run_length) {
    text << alignment.cigar;
  } else {
    for (const auto [operation, length] : alignment.cigar) write_run(text, operation, length);
  }
  write_run(text, 'S', query_length - alignment.query.end);
}

void write_mapped(Text& text, const Hit& hit, const Alignment& alignment) {
  const ColumnCounts columns = count_columns(alignment.cigar);
  const int flags = (hit.reverse ? reverse_flag : 0) | (hit.secondary ? secondary_flag : 0);
  write_name(text, hit.query->name) << '\t' << flags << '\t';
  text << hit.target->name << '\t' << alignment.target.begin + 1 << "\t255\t";
  write_clipped_cigar(text, alignment, std::ssize(hit.query->letters), columns);
  text << "\t*\t0\t0\t";
  write_letters_and_quality(text, hit.query_letters(), hit.query->quality, hit.reverse);
  // A tag holds 32 bits; a float says roughly what an integer cannot.
  text << (std::in_range<std::int32_t>(alignment.score) ? "\tAS:i:" : "\tAS:f:") << alignment.score;
  text << "\tNM:i:" << columns.edits() << '\n';
}

void write_unmapped(Text& text, const Record& query) {
  write_name(text, query.name) << "\t4\t*\t0\t0\t*\t*\t0\t0\t";
  write_letters_and_quality(text, query.letters, query.quality, false);
  text << '\n';
}

void write_sam(Text& text, const Hit& hit, const Alignment& alignment) {
  if (hit.target != nullptr && !alignment.query.empty() && !alignment.target.empty()) {
    write_mapped(text, hit, alignment);
  } else if (!hit.secondary) {
    write_unmapped(text, *hit.query);
  }
}

}  // namespace

constexpr Format sam_format = {"@HD\tVN:1.6\tSO:unsorted\tGO:query\n@PG\tID:rw-align\tPN:rw-align\n",
                               write_sam, Detail::traceback, true};

}  // namespace rankwise::align
