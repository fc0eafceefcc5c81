// In a plain file each rank guesses where the first record of its byte range starts, and parses from there.
// A guess is right if the piece before it ended at that very byte. The round is cut short at the first wrong
// one, and as rank 0 never has to guess, every round advances.
#include "align/input/record_reader.hpp"

#include <fmt/core.h>

#include "rankwise/collectives.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::align {

/// What one rank parsed in a round.
struct RecordReader::Piece {
  std::int64_t range_end = 0;  ///< it has the records that start before this
  Range bytes;
  Place size;  ///< in records and lines
  bool at_end = false;
  Fault fault;

  auto fields() { return std::tie(range_end, bytes, size, at_end, fault); }

  static Piece parse(RecordParser& parser, std::int64_t range_end, Records& records) {
    const TextCursor& cursor = parser.cursor();
    const std::int64_t begin = cursor.offset();
    records.text.reserve(std::max<std::int64_t>(range_end - begin, 0) * 17 / 16);
    Fault fault = parser.parse(range_end, records);
    return {range_end,
            {begin, cursor.offset()},
            {records.size(), cursor.lines_passed()},
            parser.at_end(),
            std::move(fault)};
  }
};

RecordReader::RecordReader(const Communicator& comm, Job& job, const std::string& path) : comm_(comm) {
  const auto phase = job.enter(Phase::read);
  Records first;
  const Piece piece = agree(comm_, [&] {
    if (!comm_.is_root()) return Piece();
    stream_.emplace(path);
    stream_parser_.emplace(
        TextCursor([this](std::span<char> buffer) { return stream_->read_some(buffer); }, 0), 0);
    Piece parsed = parse_stream(1, first);
    name_ = stream_->name();
    plain_size_ = stream_->is_plain_file() ? stream_->stored_size() : 0;
    marker_ = stream_parser_->marker();
    first_uses_ = stream_parser_->first_uses();
    first_name_ = first.size() > 0 ? first[0].name : "";
    return parsed;
  });
  const auto share = [&](auto&... value) { (broadcast(comm_, value), ...); };
  share(name_, plain_size_, marker_, first_uses_, first_name_);
  join_pieces(piece, first);
  throw_if_faulty();
  first_record_ = std::move(first);
  if (plain_size_ > 0) open_on_every_rank(path);
  restrict_letters({});
}

/// A file on a disk that only rank 0's node has is read through rank 0, like a pipe.
void RecordReader::open_on_every_rank(const std::string& path) {
  const bool failed = capture_error([&] { plain_file_ = File::open_to_read(path); }).has_value();
  const bool unusable = failed || plain_file_->size() != plain_size_;
  if (all_reduce(comm_, unusable ? 1 : 0, Sum<int>{}) > 0) plain_file_.reset();
}

std::string RecordReader::first_letters() const {
  std::string letters;
  for (const FirstUse& use : first_uses_) letters += use.letter;
  return letters;
}

void RecordReader::restrict_letters(const Alphabet& alphabet) {
  for (const auto [letter, line] : first_uses_) {
    if (alphabet.letters.find(letter) != std::string::npos) continue;
    throw describe({{1, line}, first_name_, alphabet.refuse(letter)});
  }
  alphabet_ = alphabet;
  if (stream_parser_) stream_parser_->restrict_letters(alphabet);
}

Records RecordReader::read(std::int64_t bytes) {
  if (first_record_) return *std::exchange(first_record_, std::nullopt);
  Records records;
  const Piece piece = agree(comm_, [&] {
    if (plain_file_) return parse_own_range(bytes, records);
    return comm_.is_root() ? parse_stream(bytes, records) : Piece();
  });
  join_pieces(piece, records);
  return records;
}

TextCursor RecordReader::cursor_at(std::int64_t offset, std::size_t buffer_bytes) const {
  auto source = [this, offset](std::span<char> buffer) mutable {
    const std::size_t length = plain_file_->read_at(
        offset, buffer.first(std::min<std::size_t>(buffer.size(), plain_size_ - offset)));
    offset += static_cast<std::int64_t>(length);
    return length;
  };
  return {source, offset, buffer_bytes};
}

RecordReader::Piece RecordReader::parse_own_range(std::int64_t bytes, Records& records) const {
  const Range block = block_range(std::min(bytes, plain_size_ - offset_), comm_.size(), comm_.rank());
  const std::int64_t end = offset_ + block.end;
  std::int64_t begin = offset_;
  if (!comm_.is_root())
    begin = guess_record_start(cursor_at(offset_ + block.begin - 1, 1 << 12), marker_, end);
  RecordParser parser(cursor_at(begin, 1 << 16), marker_);
  parser.restrict_letters(alphabet_);
  return Piece::parse(parser, end, records);
}

RecordReader::Piece RecordReader::parse_stream(std::int64_t bytes, Records& records) {
  return Piece::parse(*stream_parser_, offset_ + bytes, records);
}

/// Collective. Moves past the pieces that follow on from each other, and empties `records` if it is not one.
void RecordReader::join_pieces(const Piece& own, Records& records) {
  const auto after_passed = [&](Place place) {
    return Place{passed_.number + place.number, passed_.line + place.line};
  };
  bool accepted = false;
  std::vector<Piece> pieces = all_gather(comm_, own);
  for (int rank = 0; rank < comm_.size() && !fault_; ++rank) {
    Piece& piece = pieces[rank];
    if (rank > 0 && piece.range_end <= offset_) continue;  // an earlier record covers the whole range
    if (piece.bytes.begin != offset_) break;
    if (rank == comm_.rank()) {
      accepted = true;
      for (Records::Entry& entry : records.entries) entry.place = after_passed(entry.place);
    }
    piece.fault.place = after_passed(piece.fault.place);
    if (!piece.fault.problem.empty()) fault_ = describe(piece.fault);
    passed_ = after_passed(piece.size);
    offset_ = piece.bytes.end;
    at_end_ = piece.at_end;
  }
  if (!accepted) records = {};
}

void RecordReader::throw_if_faulty() const {
  if (fault_) throw Error(*fault_);
}

Error RecordReader::describe(const Fault& fault) const {
  std::string_view problem = fault.problem;
  if (problem.starts_with(name_ + ": ")) problem.remove_prefix(name_.size() + 2);  // the file's own errors
  const std::string name = fault.name.empty() ? "" : fmt::format(" ({:.80})", fault.name);
  return bad_input(
      fmt::format("{}:{}: record {}{}: {}", name_, fault.place.line, fault.place.number, name, problem));
}

double RecordReader::fraction_read() const {
  if (at_end_) return 1;
  if (!stream_ || stream_->stored_size() == 0) return 0;
  return static_cast<double>(plain_file_ ? offset_ : stream_->stored_position()) /
         static_cast<double>(stream_->stored_size());
}

}  // namespace rankwise::align
