// Random tables, read in chunks of a few bytes so that rounds and ranks cut through everything.
#include "io/table/reader.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "io/spool.hpp"
#include "io/table/writer.hpp"
#include "rankwise/collectives.hpp"
#include "support/properties.hpp"

namespace rankwise::test {
namespace {

/// A file with one name on all ranks.
class SharedFile {
 public:
  SharedFile(const Communicator& comm, const std::string& extension) : comm_(comm) {
    path_ = std::filesystem::temp_directory_path() /
            fmt::format("rankwise-test-{}{}", std::random_device()(), extension);
    broadcast(comm, path_);
  }
  ~SharedFile() {
    std::error_code ignored;
    if (comm_.is_root()) std::filesystem::remove(path_, ignored);
  }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  const std::string& path() const { return path_; }

  void write(const std::string& text) const {
    Job job;
    OrderedOutput output(comm_, job, path_);
    output.write(comm_.is_root() ? text : "");
    output.commit();
  }

 private:
  const Communicator& comm_;
  std::string path_;
};

struct Row {
  std::int64_t line = 0;
  std::string text;
  double value = 0;
  bool is_real = false;

  auto fields() { return std::tie(line, text, value, is_real); }
  bool operator==(const Row&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Row& row) {
  return out << row.line << ":" << row.text << ":" << row.value << (row.is_real ? "r" : "i");
}

/// Adds all ranks' rows to `rows`, up to any error.
void read_all(const Communicator& comm, TableReader& reader, std::vector<Row>& rows) {
  for (Batch batch; reader.read(batch);) {
    const NumberColumn& column = batch.numbers.front();
    std::vector<Row> own;
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const bool is_real = row >= column.integers.size();
      own.push_back(
          {batch.line_of(row), batch.texts.empty() ? "" : std::string(batch.texts[0][row]),
           is_real ? column.reals[row - column.integers.size()] : static_cast<double>(column.integers[row]),
           is_real});
    }
    for (const std::vector<Row>& part : all_gather(comm, own))
      rows.insert(rows.end(), part.begin(), part.end());
  }
}

/// A table `name,value` or just `value`, with the rows that it should give.
class Table {
 public:
  explicit Table(bool has_names)
      : has_names_(has_names), line_end_(*rc::gen::element<std::string>("\n", "\r\n", "\r")) {
    add_line(has_names ? "name,value" : "value");
    for (int row = 0; row < 3; ++row) add_row("plain", "1", 1);
  }

  void add_line(const std::string& line) {
    text += line + line_end_;
    ++next_line;
  }

  void add_row(const std::string& name, const std::string& cell, double value) {
    std::string quoted = "\"";
    std::string meant;
    rows.push_back({next_line, "", value, false});
    for (const char letter : has_names_ ? name : "") {
      quoted += letter == '"' ? "\"\"" : letter == '\n' ? line_end_ : std::string(1, letter);
      meant += letter == '\n' ? line_end_ : std::string(1, letter);
      next_line += letter == '\n' ? 1 : 0;
    }
    rows.back().text = meant;
    add_line(!has_names_ ? cell : name == "plain" ? "plain," + cell : quoted + "\"," + cell);
  }

  void add_anything(bool with_missing) {
    const int value = pick(-999, 99999);
    const auto name = *rc::gen::element<std::string>("plain", "", "a,b", "\"", "x\n7,7\ny", "\n\"a\",5\n",
                                                     std::string(3000, 'w'));
    switch (pick(0, with_missing ? 9 : 7)) {
      case 0: return add_line("# a \"comment, 5");
      case 1: return add_row(name, fmt::format(" \"{:+}\" ", value), value);
      case 2: return add_row(name, fmt::format("{}.5", value), value + (value < 0 ? -0.5 : 0.5));
      case 8: return add_line(has_names_ ? "gone,NA" : "NA");
      case 9: return add_line(has_names_ ? "," : "");
      default: return add_row(name, std::to_string(value), value);
    }
  }

  std::string text;
  std::vector<Row> rows;
  std::int64_t next_line = 1;

 private:
  bool has_names_;
  std::string line_end_;
};

RC_GTEST_PROP(TableReader, GivesEachRowOnceAndTheFirstBadLine, ()) {
  const Communicator comm;
  const bool has_names = pick(0, 2) > 0;
  const bool skip_missing = pick(0, 1) == 1;
  Table table(has_names);
  for (int rows = pick(0, 12); rows > 0; --rows) table.add_anything(skip_missing);
  std::vector<Row> expected = table.rows;
  const bool is_real =
      std::ranges::any_of(expected, [](const Row& row) { return row.value != std::trunc(row.value); });
  for (Row& row : expected) row.is_real = is_real;

  const std::int64_t bad_line = pick(0, 1) * table.next_line;
  for (int faults = 0; bad_line > 0 && faults < 2; ++faults) {
    table.add_line(*rc::gen::element<std::string>("a,1,2", "a,b", "oops", "#DIV/0!"));
  }
  for (int empty = pick(0, 3); empty > 0; --empty) table.add_line(has_names ? "," : "");
  const SharedFile file(comm, *rc::gen::element<std::string>(".csv", ".csv.gz"));
  file.write(table.text.substr(0, table.text.size() - pick(0, 1)));

  Job job;
  TableReader reader(comm, job, file.path(), {{}, {}, {}, skip_missing},
                     *rc::gen::element(3, 7, 20, 100, 5000));
  Selection selection;
  selection.numbers = {reader.schema().find("value")};
  if (has_names) selection.texts = {0};
  reader.select(selection);
  std::vector<Row> rows;
  const std::optional<Error> error = capture_error([&] { read_all(comm, reader, rows); });
  RC_ASSERT(rows == expected);
  RC_ASSERT(error.has_value() == (bad_line > 0));
  if (error) RC_ASSERT(std::string(error->what()).starts_with(fmt::format("{}:{}: ", file.path(), bad_line)));
}

TEST(TableReader, AColumnTurnsRealAtItsFirstDecimal) {
  const Communicator comm;
  for (const std::size_t chunk_bytes : {701, 4000, 100'000}) {
    std::string text;
    for (int row = 0; row < 5000; ++row)
      text += row == 3333 ? "0.5\n" : row == 4444 ? "99999999999999999999\n" : "7\n";
    const SharedFile file(comm, ".txt");
    file.write(text);
    Job job;
    TableReader reader(comm, job, file.path(), {}, chunk_bytes);
    Selection selection;
    selection.numbers = {0};
    reader.select(selection);
    std::vector<Row> rows;
    read_all(comm, reader, rows);
    ASSERT_EQ(rows.size(), 5000);
    for (const Row& row : rows) ASSERT_EQ(row.is_real, row.line > 3333);
    EXPECT_EQ(rows[4444].value, 1e20);
  }
}

RC_GTEST_PROP(TableWriter, WhatItWritesReadsBack, ()) {
  const Communicator comm;
  const SharedFile file(comm, *rc::gen::element<std::string>(".csv", ".tsv", ".npy", ".npy.gz"));
  TablePlan plan;
  plan.format = table_format_of(file.path());
  plan.columns = 2;
  plan.header = {"name", "value"};
  const bool is_array = plan.format == TableFormat::npy;
  std::vector<std::string> names(pick(1, 12));
  for (std::string& name : names)
    name = *rc::gen::element<std::string>("a", "", " b ", "c,d\te", "\"", "# f", "g\nh");

  Job job;
  OrderedOutput output(comm, job, file.path());
  const auto writer = open_table_writer(comm, job, output, plan);
  const Range own = pick_cuts(std::ssize(names), comm.size())[comm.rank()];
  Batch batch{static_cast<std::size_t>(own.size()),
              std::vector<NumberColumn>(is_array ? 2 : 1),
              std::vector<TextColumn>(is_array ? 0 : 1),
              0,
              {}};
  for (std::int64_t row = own.begin; row < own.end; ++row) {
    is_array ? batch.numbers[0].integers.push_back(row) : batch.texts[0].push_back(names[row]);
    batch.numbers.back().reals.push_back(static_cast<double>(row) + 0.1);
  }
  writer->write(batch);
  writer->finish();
  output.commit();

  TableReader reader(comm, job, file.path(), {}, 40);
  reader.select({{1}, {0}, {}, NumberType::real, 0});
  std::vector<Row> rows;
  read_all(comm, reader, rows);
  RC_ASSERT(rows.size() == names.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    RC_ASSERT(rows[row].text == (is_array ? std::to_string(row) : names[row]));
    RC_ASSERT(rows[row].value == static_cast<double>(row) + 0.1);
  }
}

RC_GTEST_PROP(Spool, KeepsValuesInMemoryAndOnDisk, (std::vector<std::string> values)) {
  Spool spool(pick(0, 100));
  for (const std::string& value : values) spool.append(value);
  for (std::size_t index = 0; index < values.size(); index += 2) {
    values[index].resize(pick(0, 30), '+');
    spool.replace(index, values[index]);
  }
  std::string value;
  for (std::size_t index = values.size(); index-- > 0;) {
    spool.read(index, value);
    RC_ASSERT(value == values[index]);
  }
}

}  // namespace
}  // namespace rankwise::test
