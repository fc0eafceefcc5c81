#include "refine/input/triangle_files.hpp"

#include <fmt/core.h>

namespace rankwise::refine {
namespace {

constexpr std::int64_t most_attributes = 1000;
constexpr std::size_t any = SIZE_MAX;

struct Header {
  std::int64_t count = -1;  ///< until it has been read
  std::size_t width = 0;
  bool has_markers = false;
  int base = -1;  ///< likewise
};

/// From the file's first two records, where they are among the pieces.
void read_header(const std::string& file, std::span<const Records> pieces, std::int64_t number,
                 Header& header) {
  const auto piece = std::ranges::find_if(
      pieces, [&](const Records& records) { return records.first <= number && number < records.end(); });
  if (piece == pieces.end()) return;
  const Row row(file, *piece, number);
  if (number == 1) {
    header.base = static_cast<int>(row.whole(0, 0, 1, "the first vertex's number"));
    return;
  }
  row.need(1, 4, "vertices 2 attributes markers");
  header.count = row.whole(0, 0, most_input_points, "the number of vertices");
  if (row.size() > 1 && header.count > 0) row.whole(1, 2, 2, "the dimension");
  header.width = row.whole(2, 0, most_attributes, "the number of attributes");
  header.has_markers = row.whole(3, 0, 1, "the number of markers") == 1;
}

PointBlock read_block(const std::string& file, const Records& records, const Header& header) {
  const Range numbers{std::max<std::int64_t>(records.first, 1), std::min(records.end(), header.count + 1)};
  if (numbers.empty()) return {};
  PointBlock block{static_cast<Index>(numbers.begin - 1), Buffer<Point>(numbers.size()),
                   Buffer<double>(numbers.size() * header.width),
                   Buffer<std::int32_t>(header.has_markers ? numbers.size() : 0)};
  for (Index k = 0; k < block.size(); ++k) {
    const Row row(file, records, numbers.begin + k);
    row.need(3, any, "vertex x y");
    const std::int64_t expected = block.first + k + header.base;
    if (row[0] != static_cast<double>(expected))
      row.fail(fmt::format(
          "this vertex has the number {} and not {}; number them in order, or correct their count", row[0],
          expected));
    block.points[k] = row.point(1);
    for (std::size_t j = 0; j < header.width; ++j) block.attributes[k * header.width + j] = row[3 + j];
    if (header.has_markers) block.markers[k] = row.marker(3 + header.width);
  }
  return block;
}

Index vertex_at(const Row& row, std::size_t k, const Input& input, std::string_view what) {
  return static_cast<Index>(row.whole(k, input.base, input.base + input.count - 1, what) - input.base);
}

std::int64_t take_count(Cursor& rows, const std::string& what) {
  const Row row = rows.take("the number of " + what);
  row.need(1, 1, what);
  return row.whole(0, 0, most_input_points, "the number of " + what);
}

/// Triangle's files have negative caps, or zeros, for none.
double cap_from(double value) { return value > 0 ? value : INFINITY; }

}  // namespace

Cursor read_points(const Team& team, SharedInput& file, Input& input) {
  Header header;
  std::vector<Records> rest;
  RecordReader reader(team, file);
  for (std::vector<Records> pieces; reader.read(pieces);) {
    for (const std::int64_t number : {0, 1}) {
      if (number == 0 ? header.count >= 0 : header.base >= 0 || header.count <= 0) continue;
      agree(team.comm, [&] { read_header(file.name(), pieces, number, header); });
      header = std::ranges::max(all_gather(team.comm, header), {},
                                [](const Header& seen) { return std::pair(seen.count, seen.base); });
    }
    std::vector<PointBlock> blocks(pieces.size());
    std::vector<std::optional<Error>> errors(pieces.size());
    team.share(pieces, [&](const Records& piece, int) {
      const auto k = &piece - pieces.data();
      errors[k] = capture_error([&] { blocks[k] = read_block(file.name(), piece, header); });
    });
    const auto first_error =
        std::ranges::find_if(errors, [](const auto& error) { return error.has_value(); });
    throw_if_any(team.comm, first_error != errors.end() ? *first_error : std::nullopt);
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      if (blocks[k].size() > 0) input.blocks.push_back(std::move(blocks[k]));
      if (!pieces[k].ends.empty() && pieces[k].end() > header.count + 1) rest.push_back(pieces[k]);
    }
  }
  if (header.count < 0) throw bad_input(file.name() + ": the file is empty; give points");
  if (reader.records_read() <= header.count)
    throw bad_input(
        fmt::format("{}: the file ends after {} of its {} vertices; complete it, or correct the count",
                    file.name(), reader.records_read() - 1, header.count));
  if (header.count > 0) {
    input.count = header.count;
    input.width = header.width;
    input.base = header.base;
  }
  return {file.name(), team.to_root(std::move(rest)), header.count + 1};
}

void read_outline(Cursor& rows, Input& input) {
  const Row header = rows.take("the number of segments");
  header.need(1, 2, "segments markers");
  const bool has_markers = header.whole(1, 0, 1, "the number of markers") == 1;
  for (std::int64_t left = header.whole(0, 0, most_input_points, "the number of segments"); left > 0;
       --left) {
    const Row row = rows.take("a segment");
    row.need(3, any, "segment vertex vertex");
    input.segments.push_back({{vertex_at(row, 1, input, "the segment's first vertex"),
                               vertex_at(row, 2, input, "the segment's second vertex")},
                              has_markers ? row.marker(3) : 0});
  }
  for (std::int64_t left = take_count(rows, "holes"); left > 0; --left) {
    const Row row = rows.take("a hole");
    row.need(3, 3, "hole x y");
    input.holes.push_back(row.point(1));
  }
  for (std::int64_t left = rows.at_end() ? 0 : take_count(rows, "regions"); left > 0; --left) {
    const Row row = rows.take("a region");
    row.need(4, 5, "region x y attribute area");
    input.regions.push_back({row.point(1), row[3], cap_from(row[row.size() - 1])});
  }
  rows.finish("hole or region");
}

ElementList read_elements(Cursor& rows, const Input& input) {
  const Row header = rows.take("the number of triangles");
  header.need(1, 3, "triangles nodes attributes");
  const std::size_t nodes = header[1] == 6 ? 6 : 3;
  if (header.size() > 1 && header[1] != 3 && header[1] != 6)
    header.fail("a triangle must have 3 or 6 nodes; give a mesh of the plane");
  ElementList elements;
  const std::size_t width = elements.attributes.width =
      header.whole(2, 0, most_attributes, "the number of attributes");
  for (std::int64_t left = header.whole(0, 1, most_points_in_patch, "the number of triangles"); left > 0;
       --left) {
    const Row row = rows.take("a triangle");
    row.need(1 + nodes, any, nodes == 3 ? "triangle vertex vertex vertex" : "triangle and six vertices");
    elements.numbers.push_back(row[0]);
    auto& corners = elements.corners.emplace_back();
    for (std::size_t k = 0; k < 3; ++k) corners[k] = vertex_at(row, 1 + k, input, "a vertex of the triangle");
    for (std::size_t j = 0; j < width; ++j) elements.attributes.attributes.push_back(row[1 + nodes + j]);
  }
  rows.finish("triangle");
  return elements;
}

void read_caps(Cursor& rows, ElementList& elements) {
  const auto count = std::ssize(elements.corners);
  rows.take("the number of triangles").whole(0, count, count, "the number of triangles");
  while (std::ssize(elements.caps) < count) {
    const Row row = rows.take("a triangle's area");
    row.need(2, 2, "triangle area");
    if (const double expected = elements.numbers[elements.caps.size()]; row[0] != expected)
      row.fail(fmt::format("this cap is for triangle {} and not {}; list them as the .ele does", row[0],
                           expected));
    elements.caps.push_back(cap_from(row[1]));
  }
  rows.finish("triangle");
}

}  // namespace rankwise::refine
