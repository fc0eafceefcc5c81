// A Matrix Market file as a table. Its entries may come in any order, so rank 0 parses them all and deals
// each to the rank that will read its row. Entries in one place add up.
#include <unordered_map>

#include "io/table/matrix_market.hpp"
#include "io/table/source.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

class MarketSource final : public TableSource {
 public:
  MarketSource(const Communicator& comm, Job& job, SharedInput& input)
      : comm_(comm), job_(job), input_(input), parser_(input.name()) {
    bool has_sizes = false;
    while (!has_sizes && parse_more([&](std::string_view& text) { has_sizes = parser_.parse_header(text); }))
      broadcast(comm, has_sizes);
    if (!has_sizes)
      throw bad_input(input.name() + ": the line of sizes is missing; the file may be truncated");
    std::int64_t rows = parser_.rows();
    std::int64_t columns = parser_.columns();
    broadcast(comm, rows);
    broadcast(comm, columns);
    schema_ = {.name = input.name(),
               .columns = std::vector<ColumnInfo>(columns, {"", ColumnInfo::Kind::real}),
               .is_array = true,
               .is_vector = columns == 1,
               .rows = columns > 0 ? rows : 0};
  }

  const Schema& schema() const override { return schema_; }
  std::int64_t first_position() const override { return 0; }
  std::int64_t first_line() const override { return 1; }

  void select(const Selection& selection) override {
    if (selection.texts.empty() &&
        (selection.type == NumberType::real || selection.type == NumberType::as_written))
      return;
    throw bad_input(
        schema_.name +
        ": Matrix Market is read as plain float64, which this operation cannot use; give a table");
  }

  ChunkReport read_chunk(const ChunkRequest& request, Batch& batch) override {
    const std::int64_t chunk_rows = rows_in_chunk(request, schema_.columns.size());
    if (request.position == 0) deal_entries(chunk_rows);
    const ChunkReport report = report_on_rows(comm_, request, chunk_rows, *schema_.rows);
    batch.rows = report.lines;
    std::vector<double*> columns(schema_.columns.size());
    for (std::size_t slot = 0; slot < batch.numbers.size(); ++slot) {
      batch.numbers[slot].reals.assign(batch.rows, 0);
      columns[request.selection.numbers[slot]] = batch.numbers[slot].reals.data();
    }
    for (const MatrixEntry& entry :
         std::exchange(rounds_[request.position / chunk_rows / comm_.size()], {})) {
      if (columns[entry.column] != nullptr) columns[entry.column][entry.row - report.begin] += entry.value;
    }
    return report;
  }

 private:
  /// Collective. Lets rank 0 `parse` what it has not yet, with some more text. False once all has been
  /// offered.
  template <class Parse>
  bool parse_more(Parse parse) {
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

  void deal_entries(std::int64_t chunk_rows) {
    std::vector<std::vector<MatrixEntry>> outgoing(comm_.size());
    const MatrixMarketParser::Sink sink = [&](const MatrixEntry& entry) {
      if (entry.value != 0) outgoing[entry.row / chunk_rows % comm_.size()].push_back(entry);
    };
    while (parse_more([&](std::string_view& text) { parser_.parse_entries(text, sink); })) {
      const auto incoming = all_to_all(comm_, std::exchange(outgoing, decltype(outgoing)(comm_.size())));
      for (const MatrixEntry& entry : incoming[0])
        rounds_[entry.row / chunk_rows / comm_.size()].push_back(entry);
    }
    agree(comm_, [&] { parser_.finish(); });
  }

  const Communicator& comm_;
  Job& job_;
  SharedInput& input_;
  MatrixMarketParser parser_;
  Schema schema_;
  std::string text_;
  std::int64_t offset_ = 0;
  bool ended_ = false;
  std::unordered_map<std::int64_t, std::vector<MatrixEntry>> rounds_;
};

}  // namespace

std::unique_ptr<TableSource> open_matrix_market(const Communicator& comm, Job& job, SharedInput& input) {
  return std::make_unique<MarketSource>(comm, job, input);
}

}  // namespace rankwise
