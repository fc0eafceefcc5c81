// VTK's unstructured grid, with its arrays appended as raw bytes. Triangles come before lines.
#include <fmt/core.h>

#include "refine/output/formats.hpp"

namespace rankwise::refine {
namespace {

template <class T>
constexpr std::string_view type_name = std::is_same_v<T, double> ? "Float64"
                                       : sizeof(T) == 8          ? "Int64"
                                       : sizeof(T) == 4          ? "Int32"
                                                                 : "UInt8";

class Grid {
 public:
  Grid(Printer& printer, OrderedOutput& output)
      : printer_(printer), numbering_(printer.numbering()), output_(output) {}

  void write() {
    const std::int64_t triangles = numbering_.count(Kind::triangles);
    xml_ = fmt::format(
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" "
        "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
        "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>\n",
        numbering_.nodes(), cells());
    add_point_array<double>("points", 3, [](Pen& pen, const Nodes& nodes, std::size_t k) {
      pen.raw(std::array{nodes.points[k].x, nodes.points[k].y, 0.0});
    });
    xml_ += "</Points>\n<Cells>\n";
    const std::int64_t corners =
        triangles * width(Kind::triangles) + numbering_.count(Kind::lines) * width(Kind::lines);
    std::max(corners, numbering_.nodes()) <= INT32_MAX ? add_cells<std::int32_t>(corners)
                                                       : add_cells<std::int64_t>(corners);
    xml_ += "</Cells>\n";
    add_data();
    printer_.text(output_, xml_ + "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
    output_.expect(offset_);
    for (const auto& write_array : arrays_) write_array();
    printer_.text(output_, "\n</AppendedData>\n</VTKFile>\n");
  }

 private:
  std::int64_t width(Kind kind) const { return static_cast<std::int64_t>(numbering_.width(kind)); }
  std::int64_t cells() const { return numbering_.count(Kind::triangles) + numbering_.count(Kind::lines); }

  template <class T>
  void add_array(const std::string& name, int components, std::int64_t values,
                 const std::function<void()>& write_values) {
    xml_ += fmt::format("<DataArray type=\"{}\" Name=\"{}\"{} format=\"appended\" offset=\"{}\"/>\n",
                        type_name<T>, name,
                        components > 1 ? fmt::format(" NumberOfComponents=\"{}\"", components) : "", offset_);
    const std::int64_t bytes = values * std::int64_t{sizeof(T)};
    offset_ += std::int64_t{sizeof bytes} + bytes;
    arrays_.emplace_back([=, this] {
      printer_.text(output_, {reinterpret_cast<const char*>(&bytes), sizeof bytes});
      write_values();
    });
  }

  template <class T>
  void add_point_array(const std::string& name, int components, auto format) {
    add_array<T>(name, components, components * numbering_.nodes(),
                 [=, this] { printer_.nodes(output_, 1, format); });
  }

  /// `format` also gets the cell's kind.
  template <class T>
  void add_cell_array(const std::string& name, std::int64_t values, auto format) {
    add_array<T>(name, 1, values, [=, this] {
      for (const Kind kind : {Kind::triangles, Kind::lines})
        printer_.elements(output_, kind, 2,
                          [=](Pen& pen, const Run& run, std::size_t k) { format(pen, run, k, kind); });
    });
  }

  template <class T>
  void add_cells(std::int64_t corners) {
    add_cell_array<T>("connectivity", corners, [](Pen& pen, const Run& run, std::size_t k, Kind) {
      for (std::size_t j = 0; j < run.width; ++j) pen.raw(static_cast<T>(node_in_turn(run, k, j)));
    });
    const std::int64_t before_lines = numbering_.count(Kind::triangles) * width(Kind::triangles);
    add_cell_array<T>("offsets", cells(), [=](Pen& pen, const Run& run, std::size_t k, Kind kind) {
      pen.raw(static_cast<T>((kind == Kind::lines ? before_lines : 0) + (run.first + k + 1) * run.width));
    });
    const bool is_quadratic = numbering_.listing().has_midpoints;
    const std::uint8_t line = is_quadratic ? 21 : 3;
    const std::uint8_t triangle = is_quadratic ? 22 : 5;
    add_cell_array<std::uint8_t>("types", cells(), [=](Pen& pen, const Run&, std::size_t, Kind kind) {
      pen.raw(kind == Kind::lines ? line : triangle);
    });
  }

  void add_data() {
    xml_ += "<PointData>\n";
    add_point_array<std::int32_t>(
        "marker", 1, [](Pen& pen, const Nodes& nodes, std::size_t k) { pen.raw(nodes.markers[k]); });
    const std::size_t attributes = printer_.input().width;
    for (std::size_t j = 0; j < attributes; ++j)
      add_point_array<double>(numbered("attribute", j), 1, [=](Pen& pen, const Nodes& nodes, std::size_t k) {
        pen.raw(nodes.attributes[k * attributes + j]);
      });
    xml_ += "</PointData>\n<CellData>\n";
    add_cell_array<std::int32_t>(
        "marker", cells(), [this](Pen& pen, const Run& run, std::size_t k, Kind kind) {
          pen.raw(kind == Kind::lines ? numbering_.marker(*run.mesh, run.edges[k]) : 0);
        });
    const ZoneTable& zones = printer_.survey().zones;
    for (std::size_t j = 0; j < zones.width; ++j) {
      add_cell_array<double>(numbered("region", j), cells(),
                             [&zones, j](Pen& pen, const Run& run, std::size_t k, Kind kind) {
                               pen.raw(kind == Kind::lines ? 0.0 : zones.of(zone_of(run, k))[j]);
                             });
    }
    xml_ += "</CellData>\n";
  }

  Printer& printer_;
  const Numbering& numbering_;
  OrderedOutput& output_;
  std::string xml_;
  std::vector<std::function<void()>> arrays_;
  std::int64_t offset_ = 0;
};

}  // namespace

void write_vtu(Printer& printer, OrderedOutput& output) { Grid(printer, output).write(); }

}  // namespace rankwise::refine
