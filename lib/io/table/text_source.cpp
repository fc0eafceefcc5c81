// Text in rounds. Each rank parses the records that start in its chunk, reading a little beyond it to finish
// the last. A rank cannot know whether its chunk starts inside quotes, so it assumes not and reports where it
// began. The reader keeps the chunks that join up, and the next round starts after them.
#include <fmt/core.h>

#include <algorithm>

#include "io/table/source.hpp"
#include "io/table/text_parser.hpp"

namespace rankwise {
namespace {

constexpr std::size_t longest_record = 64U << 20;

TextLayout read_layout(SharedInput& input, const TableOptions& options) {
  for (std::size_t size = 128U << 10;; size *= 2) {
    std::string head = input.head(size);
    const bool is_whole = head.size() < size;
    // All ranks judge the same bytes, so they agree on any error.
    if (auto layout = find_layout(input.name(), std::move(head), is_whole, size >= longest_record, options)) {
      return std::move(*layout);
    }
  }
}

class TextSource final : public TableSource {
 public:
  TextSource(const Communicator& comm, Job& job, SharedInput& input, const TableOptions& options)
      : comm_(comm),
        job_(job),
        input_(input),
        layout_(read_layout(input, options)),
        given_mark_(options.decimal_mark) {
    if (layout_.titles == 0) return;
    job.note(fmt::format("{}: took {} line{} of text above the table for a title", input.name(),
                         layout_.titles, layout_.titles > 1 ? "s" : ""));
  }

  const Schema& schema() const override { return layout_.schema; }
  std::int64_t first_position() const override { return layout_.data_offset; }
  std::int64_t first_line() const override { return layout_.data_line; }

  void select(const Selection& selection) override {
    layout_.decimal_mark = given_mark_ ? *given_mark_ : guess_decimal_mark(layout_, selection.numbers);
  }

  ChunkReport read_chunk(const ChunkRequest& request, Batch& batch) override {
    input_.report_progress(job_, request.position);
    // Later ranks start a byte early, to see whether a line ends just before their chunk.
    const std::size_t early = comm_.is_root() ? 0 : 1;
    const auto offset =
        request.position + static_cast<std::int64_t>(comm_.rank() * request.chunk_bytes - early);
    const std::size_t wanted = early + request.chunk_bytes + overlap_;
    buffer_.resize(wanted + 1 + text_padding);
    const std::size_t size = input_.read(offset, std::span(buffer_).first(wanted));

    const char* base = buffer_.data();
    const bool saw_end = size < wanted;
    const char* end = seal_text(buffer_.data(), size, saw_end);
    const char* begin = early == 0 || end == base ? base : next_line(base);
    const char* limit = base + early + request.chunk_bytes;
    ChunkReport report;
    const char* stop =
        TextParser(layout_, request, {begin, end}, saw_end, batch, report).parse(std::min(limit, end));
    report.begin = offset + (begin - base);
    report.end = offset + (stop - base);
    report.ends_input = saw_end && stop == end;
    report.cut_short = !report.ends_input && stop < limit;
    return report;
  }

  void read_further(std::int64_t line) override {
    if (overlap_ >= longest_record) {
      throw bad_input(fmt::format("{}: this row is longer than the limit of {} MiB; is a quote left open?",
                                  schema().place(line), longest_record >> 20));
    }
    overlap_ *= 2;
  }

 private:
  const Communicator& comm_;
  Job& job_;
  SharedInput& input_;
  TextLayout layout_;
  std::optional<char> given_mark_;
  std::size_t overlap_ = 1024;
  Buffer<char> buffer_;
};

}  // namespace

std::unique_ptr<TableSource> open_text(const Communicator& comm, Job& job, SharedInput& input,
                                       const TableOptions& options) {
  return std::make_unique<TextSource>(comm, job, input, options);
}

}  // namespace rankwise
