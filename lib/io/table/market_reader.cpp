#include "io/table/market_reader.hpp"

#include "rankwise/collectives.hpp"

namespace rankwise {

MarketReader::MarketReader(const Communicator& comm, Job& job, SharedInput& input)
    : comm_(comm), job_(job), input_(input), parser_(input.name()) {
  if (!is_matrix_market(input.head(32)))
    throw bad_input(input.name() +
                    ":1: this does not start with %%MatrixMarket; give a Matrix Market file in UTF-8");
  bool has_sizes = false;
  while (!has_sizes && parse_more([&](std::string_view& text) { has_sizes = parser_.parse_header(text); }))
    broadcast(comm, has_sizes);
  if (!has_sizes) throw bad_input(input.name() + ": the line of sizes is missing; the file may be truncated");
  shape_ = parser_.shape();
  broadcast(comm, shape_);
}

void MarketReader::deal(const std::function<int(std::int64_t)>& owner, const MatrixMarketParser::Sink& sink) {
  std::vector<std::vector<MatrixEntry>> outgoing(comm_.size());
  const auto hand_on = [&](const MatrixEntry& entry) {
    const int rank = comm_.size() == 1 ? 0 : owner(entry.row);
    rank == 0 ? sink(entry) : outgoing[rank].push_back(entry);
  };
  const auto take = [&](const MatrixEntry& entry) {
    if (entry.value == 0.0) return;
    hand_on(entry);
    if (shape_.is_stored_once(entry)) hand_on(shape_.mirror(entry));
  };
  while (parse_entries(take)) {
    const auto incoming = all_to_all(comm_, std::exchange(outgoing, decltype(outgoing)(comm_.size())));
    agree(comm_, [&] { std::ranges::for_each(incoming[0], std::cref(sink)); });
  }
}

std::vector<MatrixEntry> MarketReader::read_stored() {
  std::vector<MatrixEntry> entries;
  while (parse_entries([&](const MatrixEntry& entry) { entries.push_back(entry); })) {
  }
  broadcast(comm_, entries);
  return entries;
}

/// Lets rank 0 `parse` what it has not yet, with some more text. False once all has been offered.
bool MarketReader::parse_more(const std::function<void(std::string_view&)>& parse) {
  constexpr std::size_t step = 1U << 20;
  if (ended_) return false;
  const std::size_t kept = text_.size();
  text_.resize(comm_.is_root() ? kept + step : 0);
  std::size_t size = input_.read(offset_, std::span(text_).subspan(kept));
  broadcast(comm_, size);
  input_.report_progress(job_, offset_ += static_cast<std::int64_t>(size));
  ended_ = size == 0;
  agree(comm_, [&] {
    if (!comm_.is_root()) return;
    if (kept > 2 * step)
      throw bad_input(input_.name() + ": a line is longer than the limit of 1 MiB; is this Matrix Market?");
    text_.resize(kept + size);
    if (ended_) text_ += '\n';
    std::string_view rest = text_;
    parse(rest);
    text_.erase(0, text_.size() - rest.size());
  });
  return true;
}

bool MarketReader::parse_entries(const MatrixMarketParser::Sink& sink) {
  if (parse_more([&](std::string_view& text) { parser_.parse_entries(text, sink); })) return true;
  agree(comm_, [&] { parser_.finish(); });
  return false;
}

}  // namespace rankwise
