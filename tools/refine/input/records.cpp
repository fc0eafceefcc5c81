#include "refine/input/records.hpp"

#include <fmt/core.h>

#include "io/table/cell.hpp"
#include "io/table/layout.hpp"
#include "io/table/plain_number.hpp"
#include "io/utf8.hpp"
#include "refine/input/input.hpp"

namespace rankwise::refine {
namespace {

constexpr std::size_t piece_bytes = 1 << 19;
constexpr std::size_t longest_line = 1 << 16;

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool ends_word(char letter) { return is_blank(letter) || is_line_end(letter) || letter == '#'; }

/// For numbers such as +5 or 1.0D+03, and for what is no number.
const char* read_odd_word(const char* at, Records& records) {
  const char* end = at;
  while (!ends_word(*end)) ++end;
  const Cell cell = read_cell({at, end}, '.');
  records.values.push_back(cell.real);
  if (!cell.is_number() || cell.kind == Cell::Kind::wide_real || !std::isfinite(cell.real))
    records.fault = fmt::format(
        "{} is not a finite number; write numbers with a decimal point and blanks between, and comments "
        "after #",
        quote_for_message({at, end}));
  return end;
}

const char* read_word(const char* at, const char* text_end, Records& records) {
  std::int64_t integer = 0;
  double real = 0;
  if (const char* end = parse_plain_integer(at, integer); end != nullptr && ends_word(*end)) {
    records.values.push_back(static_cast<double>(integer));
    return end;
  }
  const char* end = parse_plain_real(at, text_end, '.', real);
  if (end == nullptr || !ends_word(*end)) return read_odd_word(at, records);
  records.values.push_back(real);
  return end;
}

/// The text is sealed, and `text` is whole lines of it.
[[gnu::flatten]] void parse(std::string_view text, Records& records) {
  const char* const end = text.data() + text.size();
  Index line = 0;
  for (const char* at = text.data(); at < end && records.fault.empty(); at = skip_line_end(at), ++line) {
    const std::size_t before = records.values.size();
    while (records.fault.empty()) {
      while (is_blank(*at)) ++at;
      if (is_line_end(*at) || *at == '#') break;
      at = read_word(at, end, records);
    }
    while (!is_line_end(*at)) ++at;
    if (records.values.size() == before) continue;
    records.ends.push_back(static_cast<Index>(records.values.size()));
    records.lines.push_back(line);
  }
  records.line_count = line;
}

/// Where a line starts, at `place` or soon after. Neighbouring pieces see the same bytes there, and so agree.
std::optional<std::size_t> cut_near(std::string_view text, std::size_t place) {
  if (place >= text.size()) return text.size();
  const std::string_view window = text.substr(place, longest_line);
  const std::size_t line_end = window.find_first_of("\r\n");
  if (line_end == std::string_view::npos) return std::nullopt;
  return place + std::min(window.find_first_not_of("\r\n", line_end), window.size());
}

void parse_piece(std::string_view text, std::size_t place, bool is_first, Records& records) {
  records.values.clear();
  records.ends.clear();
  records.lines.clear();
  records.line_count = 0;
  const auto begin =
      is_first ? (text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) : cut_near(text, place);
  const auto end = cut_near(text, place + piece_bytes);
  if (!begin) return;
  parse(
      text.substr(*begin, end.value_or(std::max(text.find_last_of("\r\n", place + piece_bytes) + 1, *begin)) -
                              *begin),
      records);
  if (end || !records.fault.empty()) return;
  records.fault =
      fmt::format("the line is over {} bytes long; put each record on a line of its own", longest_line);
  records.ends.push_back(static_cast<Index>(records.values.size()));
  records.lines.push_back(static_cast<Index>(records.line_count));
}

}  // namespace

void Row::fail(std::string_view message) const {
  throw bad_input(fmt::format("{}:{}: {}", file_, line_, message));
}

void Row::fail_as_whole(double value, std::int64_t least, std::int64_t most, std::string_view what) const {
  fail(fmt::format(
      "{} is {}; give {}", what, value,
      least == most ? std::to_string(least) : fmt::format("a whole number from {} to {}", least, most)));
}

void Row::fail_in_size(std::string_view layout) const {
  fail(fmt::format("there {} where '{}' should be; correct the line, or the count above it",
                   size() == 1 ? "is 1 number" : fmt::format("are {} numbers", size()), layout));
}

Point Row::point(std::size_t k) const {
  const Point point{(*this)[k], (*this)[k + 1]};
  if (!is_in_range(point)) fail(out_of_range);
  return point;
}

RecordReader::RecordReader(const Team& team, SharedInput& input) : team_(team), input_(input) {
  refuse_other_encodings(input.name(), input.head(256));
}

bool RecordReader::read(std::vector<Records>& pieces) {
  const std::size_t share = team_.threads * piece_bytes;
  const std::int64_t offset = offset_ + team_.comm.rank() * static_cast<std::int64_t>(share);
  text_.resize(share + longest_line + text_padding + 1);
  std::size_t size = input_.read(offset, std::span(text_).first(share + longest_line));
  if (!on_any_rank(team_.comm, size > 0)) return false;
  if (size < share + longest_line)
    size = seal_text(text_.data(), size, /*at_end_of_input=*/true) - text_.data();
  std::fill_n(text_.data() + size, text_padding, '\0');
  input_.report_progress(team_.job, offset_ += team_.comm.size() * static_cast<std::int64_t>(share));

  pieces.resize(team_.threads);
  team_.share(pieces, [&](Records& piece, int) {
    const std::size_t place = (&piece - pieces.data()) * piece_bytes;
    Records own = std::move(piece);  // off the cache line of the others
    parse_piece({text_.data(), size}, place, offset == 0 && place == 0, own);
    piece = std::move(own);
  });
  std::int64_t records = 0;
  std::int64_t lines = 0;
  for (Records& piece : pieces) {
    piece.first = std::exchange(records, records + std::ssize(piece.ends));
    piece.first_line = std::exchange(lines, lines + piece.line_count);
  }
  records = place_in_order(team_.comm, records, records_).begin;
  lines = place_in_order(team_.comm, lines, lines_).begin;
  for (Records& piece : pieces) {
    piece.first += records;
    piece.first_line += lines;
  }
  return true;
}

Cursor::Cursor(std::string file, std::vector<Records> pieces, std::int64_t first)
    : file_(std::move(file)), pieces_(std::move(pieces)), next_(first) {
  std::ranges::sort(pieces_, {}, &Records::end);
}

Row Cursor::take(std::string_view what) {
  if (at_end())
    throw bad_input(
        fmt::format("{}: the file ends where {} should be; complete it, or correct the counts", file_, what));
  while (pieces_[piece_].end() <= next_) ++piece_;
  return {file_, pieces_[piece_], next_++};
}

void Cursor::finish(std::string_view last) {
  if (!at_end())
    take("").fail(fmt::format("this line comes after the last {}; remove it, or correct the count", last));
}

Cursor read_on_root(const Team& team, SharedInput& input) {
  std::vector<Records> kept;
  RecordReader reader(team, input);
  for (std::vector<Records> pieces; reader.read(pieces);) {
    std::ranges::copy_if(pieces, std::back_inserter(kept),
                         [](const Records& piece) { return !piece.ends.empty(); });
    if (on_any_rank(team.comm,
                    std::ranges::any_of(pieces, [](const Records& piece) { return !piece.fault.empty(); })))
      break;
  }
  return {input.name(), team.to_root(std::move(kept)), 0};
}

std::vector<double> first_record(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + text_padding + 1);
  Records records;
  parse_piece({text.data(), seal_text(text.data(), size, true)}, 0, true, records);
  if (records.ends.empty() || (records.ends.size() == 1 && !records.fault.empty())) return {};
  return {records.values.begin(), records.values.begin() + records.ends.front()};
}

}  // namespace rankwise::refine
