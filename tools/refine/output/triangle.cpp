#include <fmt/core.h>

#include "refine/output/formats.hpp"

namespace rankwise::refine {
namespace {

void write_nodes(Printer& printer, OrderedOutput& output) {
  const std::size_t width = printer.input().width;
  const std::int64_t base = printer.input().base;
  printer.text(output, fmt::format("{} 2 {} 1\n", printer.numbering().nodes(), width));
  printer.nodes(output, 4 + width, [=](Pen& pen, const Nodes& nodes, std::size_t k) {
    pen << base + nodes.first + static_cast<std::int64_t>(k) << ' ' << nodes.points[k].x << ' '
        << nodes.points[k].y << ' ';
    for (std::size_t j = 0; j < width; ++j) pen << nodes.attributes[k * width + j] << ' ';
    pen << nodes.markers[k] << '\n';
  });
}

void write_triangles(Printer& printer, OrderedOutput& output, Kind kind) {
  const ZoneTable& zones = printer.survey().zones;
  const std::size_t width = kind == Kind::triangles ? zones.width : 0;
  const std::int64_t base = printer.input().base;
  printer.text(output,
               fmt::format("{} {}{}\n", printer.numbering().count(kind), printer.numbering().width(kind),
                           kind == Kind::triangles ? fmt::format(" {}", width) : ""));
  printer.elements(output, kind, 1 + printer.numbering().width(kind) + width,
                   [&, base, width](Pen& pen, const Run& run, std::size_t k) {
                     pen << base + run.first + static_cast<std::int64_t>(k);
                     for (const std::int64_t node : std::span(run.nodes).subspan(k * run.width, run.width))
                       pen << ' ' << (node < 0 ? node : base + node);
                     for (std::size_t j = 0; j < width; ++j) pen << ' ' << zones.of(zone_of(run, k))[j];
                     pen << '\n';
                   });
}

void write_edges(Printer& printer, OrderedOutput& output, Kind kind) {
  const std::int64_t base = printer.input().base;
  printer.text(output, fmt::format("{} 1\n", printer.numbering().count(kind)));
  printer.elements(output, kind, 4, [&, base](Pen& pen, const Run& run, std::size_t k) {
    pen << base + run.first + static_cast<std::int64_t>(k) << ' ' << base + run.nodes[k * run.width] << ' '
        << base + run.nodes[k * run.width + 1] << ' ' << printer.numbering().marker(*run.mesh, run.edges[k])
        << '\n';
  });
}

void write_poly(Printer& printer, OrderedOutput& output) {
  const Input& input = printer.input();
  printer.text(output, fmt::format("0 2 {} 1\n", input.width));
  write_edges(printer, output, Kind::lines);
  std::string text = fmt::format("{}\n", input.holes.size());
  for (std::size_t k = 0; k < input.holes.size(); ++k)
    text += fmt::format("{} {} {}\n", input.base + k, input.holes[k].x, input.holes[k].y);
  if (!input.regions.empty()) text += fmt::format("{}\n", input.regions.size());
  for (std::size_t k = 0; k < input.regions.size(); ++k) {
    const auto [seed, attribute, cap] = input.regions[k];
    text += fmt::format("{} {} {} {} {}\n", input.base + k, seed.x, seed.y, attribute,
                        std::isfinite(cap) ? cap : -1);
  }
  printer.text(output, text);
}

}  // namespace

void write_triangle_files(Printer& printer, OrderedOutput& output,
                          std::map<std::string, OrderedOutput>& beside) {
  write_nodes(printer, beside.at("node"));
  write_poly(printer, beside.at("poly"));
  if (beside.contains("neigh")) write_triangles(printer, beside.at("neigh"), Kind::neighbors);
  if (beside.contains("edge")) write_edges(printer, beside.at("edge"), Kind::edges);
  write_triangles(printer, output, Kind::triangles);
}

}  // namespace rankwise::refine
