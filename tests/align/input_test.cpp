#include <fmt/core.h>
#include <hwy/targets.h>

#include "align/input/record_queue.hpp"
#include "rankwise/partition.hpp"
#include "support/properties.hpp"
#include "support/scratch_file.hpp"

namespace rankwise::align {
namespace {

using test::pick;

std::string pick_text(int length, std::string_view alphabet) {
  return *rc::gen::container<std::string>(length, rc::gen::elementOf(std::string(alphabet)));
}

struct Written {
  std::string name, letters, quality;
  std::int64_t line = 0;

  bool operator==(const Written&) const = default;
};

/// A random file in a random layout, with qualities that often look like headers.
struct Sample {
  Sample() {
    for (int count = pick(0, 12); count > 0; --count) add_record();
  }

  void add_line(const std::string& line) {
    text += line + line_end;
    ++lines;
  }

  void add_wrapped(const std::string& field) {
    for (std::size_t start = 0; start < field.size(); start += width) add_line(field.substr(start, width));
  }

  void add_record() {
    Written record = {pick_text(pick(1, 5), "ab>@+"), pick_text(pick(0, 1) * pick(0, 70), "ACGTacgtN*"), "",
                      lines + 1};
    add_line(marker + record.name + (pick(0, 1) == 0 ? "" : " a >description"));
    add_wrapped(record.letters);
    if (is_fastq) {
      record.quality = pick_text(static_cast<int>(record.letters.size()), "@@+AI>");
      add_line("+");
      add_wrapped(record.quality);
    }
    if (pick(0, 3) == 0) add_line("");
    for (char& letter : record.letters) letter = static_cast<char>(std::toupper(letter));
    records.push_back(record);
  }

  bool is_fastq = pick(0, 1) == 1;
  char marker = is_fastq ? '@' : '>';
  std::string line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r");
  std::size_t width = *rc::gen::element(1, 3, 60, 1000);
  std::string text;
  std::int64_t lines = 0;
  std::vector<Written> records;
};

/// Collective. Reads in tiny rounds, and checks each rank's share against the sample.
void expect_records(const Communicator& comm, const std::string& path, const Sample& sample) {
  Job job;
  const int round_bytes = pick(4, 200);
  RecordReader reader(comm, job, path);
  RecordQueue queue(comm, job, reader, round_bytes);
  while (const std::int64_t count = queue.prepare(queue.round_size())) {
    const Range block = block_range(count, comm.size(), comm.rank());
    std::int64_t index = queue.taken() + block.begin;
    const Share share = queue.take(count);
    EXPECT_EQ(std::ssize(share.records), block.size());
    for (const Record& record : share.records) {
      const Written read = {std::string(record.name), std::string(record.letters),
                            std::string(record.quality), record.place.line};
      EXPECT_EQ(read, sample.records.at(index));
      EXPECT_EQ(record.place.number, ++index);
    }
  }
  EXPECT_EQ(queue.taken(), std::ssize(sample.records));
}

RC_GTEST_PROP(RecordQueue, HandsOutEveryRecordInOrder, ()) {
  const Communicator comm;
  const Sample sample;
  const test::ScratchFile file(comm, sample.text, /*gzip=*/pick(0, 3) == 0);
  expect_records(comm, file.path(), sample);
}

RC_GTEST_PROP(RecordQueue, ReportsTheFirstFault, ()) {
  const Communicator comm;
  Sample sample;
  const std::string place = fmt::format(":{}: record {}", sample.lines + 3, sample.records.size() + 1);
  for (const std::string name : {"bad", "worse"}) {
    for (const std::string& line : {sample.marker + name, std::string("AC"), std::string("A?")})
      sample.add_line(line);
  }
  const test::ScratchFile file(comm, sample.text, /*gzip=*/pick(0, 3) == 0);
  const std::optional<Error> error = capture_error([&] { expect_records(comm, file.path(), sample); });
  ASSERT_TRUE(error);
  EXPECT_EQ(error->what(), file.path() + place + " (bad): '?' is not a letter of a sequence; remove it");
}

Fault parse(std::string_view text, std::size_t buffer_bytes, std::int64_t max_length, Records& records) {
  const auto source = [&](std::span<char> buffer) {
    const std::size_t length = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(length);
    return length;
  };
  return RecordParser(TextCursor(source, 0, buffer_bytes), 0, max_length).parse(std::ssize(text), records);
}

RC_GTEST_PROP(RecordParser, IsBlindToBufferBoundaries, ()) {
  const Sample sample;
  Records records;
  RC_ASSERT(parse(sample.text, pick(1, 9), max_sequence_length, records).problem == "");
  RC_ASSERT(records.size() == std::ssize(sample.records));
  for (std::int64_t i = 0; i < records.size(); ++i) {
    RC_ASSERT(records[i].letters == sample.records[i].letters);
    RC_ASSERT(records[i].place.line == sample.records[i].line);
  }
}

TEST(RecordParser, RefusesASequenceBeyondTheLimit) {
  Records records;
  const Fault fault = parse(">fits\nACG\nTAC\n>long\nACG\nTACG\n", 100, 6, records);
  EXPECT_EQ(records.size(), 1);
  EXPECT_EQ(fault.name, "long");
  EXPECT_EQ(fault.place.line, 6);
  EXPECT_EQ(fault.problem, "longer than the limit of 6 letters; split it");
}

RC_GTEST_PROP(ByteSet, SpansAsTheStandardLibraryDoesOnEveryTarget, (const std::string& members, char other)) {
  const std::string text =
      pick_text(members.empty() ? 0 : pick(0, 200), members) + other + std::string(pick(0, 70), 'A');
  const std::size_t expected = std::min(text.find_first_not_of(members), text.size());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(ByteSet::of(members).span(text), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace rankwise::align
