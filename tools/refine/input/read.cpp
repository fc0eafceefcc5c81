#include "refine/input/read.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/output.hpp"
#include "io/table/matrix_reader.hpp"
#include "io/utf8.hpp"
#include "refine/input/earlier_mesh.hpp"

namespace rankwise::refine {
namespace {

namespace fs = std::filesystem;

std::vector<std::size_t> choose_columns(const Schema& schema, std::vector<std::string> named, Job& job) {
  const auto column_called = [&](std::string_view name) {
    return std::ranges::find_if(
        schema.columns, [&](const ColumnInfo& column) { return equal_but_for_case(column.name, name); });
  };
  if (named.empty() && column_called("x") != schema.columns.end() &&
      column_called("y") != schema.columns.end())
    named = {column_called("x")->name, column_called("y")->name};
  std::vector<std::size_t> columns = schema.choose(named, {}, job);
  if (columns.size() < 2)
    throw bad_input(schema.name + ": there is only one column of numbers; give x and y");
  if (columns.size() > 2 && named.empty())
    throw bad_input(
        fmt::format("{}: there are {} columns of numbers; name x, y and any attributes with --columns",
                    schema.name, columns.size()));
  return columns;
}

void read_table(const Team& team, SharedInput file, const Source& source, Input& input) {
  MatrixReader reader(team.comm, team.job, std::move(file), source.table);
  const std::vector<std::size_t> columns = choose_columns(reader.schema(), source.columns, team.job);
  reader.select(columns);
  input.width = columns.size() - 2;
  Batch batch;
  for (Range rows; reader.read(batch, rows);) {
    if (reader.rows_read() > most_input_points)
      throw bad_input(
          fmt::format("{}: there are over {} points, which is the limit", input.name, most_input_points));
    PointBlock block{static_cast<Index>(rows.begin),
                     Buffer<Point>(batch.rows),
                     Buffer<double>(batch.rows * input.width),
                     {}};
    agree(team.comm, [&] {
      for (std::size_t row = 0; row < batch.rows; ++row) {
        block.points[row] = {batch.numbers[0].reals[row], batch.numbers[1].reals[row]};
        if (!is_in_range(block.points[row]))
          throw bad_input(fmt::format("{}: {}", reader.schema().place(batch.line_of(row)), out_of_range));
        for (std::size_t j = 0; j < input.width; ++j)
          block.attributes[row * input.width + j] = batch.numbers[2 + j].reals[row];
      }
    });
    if (batch.rows > 0) input.blocks.push_back(std::move(block));
  }
  input.count = reader.rows_read();
}

/// No table of points starts like `5 2 0 1`, unless its columns are to be chosen.
bool looks_like_triangles(SharedInput& file) {
  const std::vector<double> row = first_record(file.head(1 << 16));
  const auto is_count = [](double value) { return value >= 0 && value == std::floor(value); };
  return row.size() == 4 && std::ranges::all_of(row, is_count) && row[1] == 2 && row[3] <= 1;
}

class TriangleReader {
 public:
  TriangleReader(const Team& team, const std::string& path, Input& input,
                 std::vector<std::string>& side_files)
      : team_(team), path_(path), input_(input), side_files_(side_files) {}

  void read_nodes(SharedInput& file) {
    Cursor rest = read_points(team_, file, input_);
    on_root([&] { rest.finish("vertex"); });
  }

  /// A stream may as well hold a .node file.
  void read_poly(SharedInput& file, bool may_be_nodes) {
    Cursor rest = read_points(team_, file, input_);
    if (may_be_nodes && !on_any_rank(team_.comm, !rest.at_end())) return;
    if (input_.count == 0) read_side_nodes();
    input_.has_outline = true;
    on_root([&] { read_outline(rest, input_); });
  }

  void read_mesh(SharedInput& file) {
    read_side_nodes();
    input_.has_outline = true;
    if (std::optional<SharedInput> poly = open_side("poly")) {
      Input own;
      Cursor rest = read_points(team_, *poly, own);
      on_root([&] { read_outline(rest, input_); });
    }
    ElementList elements;
    Cursor rows = read_on_root(team_, file);
    on_root([&] { elements = read_elements(rows, input_); });
    if (std::optional<SharedInput> area = open_side("area")) {
      rows = read_on_root(team_, *area);
      on_root([&] { read_caps(rows, elements); });
    }
    const std::vector<PointBlock> blocks = team_.to_root(input_.blocks);
    on_root([&] {
      Buffer<Point> points(input_.count);
      for (const PointBlock& block : blocks) std::ranges::copy(block.points, &points[block.first]);
      add_earlier_mesh(std::move(elements), points, input_);
    });
    broadcast(team_.comm, input_.skipped);
  }

 private:
  void on_root(const std::function<void()>& work) const {
    agree(team_.comm, [&] {
      if (team_.comm.is_root()) work();
    });
  }

  std::optional<SharedInput> open_side(const std::string& extension) {
    const std::string found = rankwise::on_root(team_.comm, [&] {
      const std::string like = sibling_of(path_, extension);
      std::error_code ignored;
      for (const std::string& path :
           {like, like.ends_with(".gz") ? like.substr(0, like.size() - 3) : like + ".gz"}) {
        if (path_ != "-" && fs::exists(path, ignored)) return path;
      }
      return std::string();
    });
    if (found.empty()) return std::nullopt;
    side_files_.push_back(found);
    return std::make_optional<SharedInput>(team_.comm, found);
  }

  void read_side_nodes() {
    std::optional<SharedInput> nodes = open_side("node");
    if (!nodes)
      throw bad_input(
          fmt::format("{}: it has no vertices, and there is no .node file beside it; give one", input_.name));
    read_nodes(*nodes);
    if (input_.count == 0) throw bad_input(nodes->name() + ": there are no vertices; give some");
  }

  const Team& team_;
  const std::string& path_;
  Input& input_;
  std::vector<std::string>& side_files_;
};

}  // namespace

std::string sibling_of(const std::string& path, const std::string& extension) {
  const bool is_zipped = equal_but_for_case(fs::path(path).extension().string(), ".gz");
  fs::path sibling(path);
  if (is_zipped) sibling.replace_extension();
  return sibling.replace_extension(extension + (is_zipped ? ".gz" : "")).string();
}

Input read_input(const Team& team, const Source& source, std::vector<std::string>& side_files) {
  const auto phase = team.job.enter(Phase::read);
  SharedInput file(team.comm, source.path);
  Input input;
  input.name = file.name();
  TriangleReader reader(team, source.path, input, side_files);
  const std::string extension = format_extension(source.path);
  const bool is_triangles = extension == "node" || extension == "poly" || extension == "ele";
  if (is_triangles && !source.columns.empty()) throw bad_input("--columns goes with a table of points");
  if (extension == "node") {
    reader.read_nodes(file);
  } else if (extension == "ele") {
    reader.read_mesh(file);
  } else if (is_triangles || (source.columns.empty() && looks_like_triangles(file))) {
    reader.read_poly(file, /*may_be_nodes=*/!is_triangles);
  } else {
    read_table(team, std::move(file), source, input);
  }
  return input;
}

}  // namespace rankwise::refine
