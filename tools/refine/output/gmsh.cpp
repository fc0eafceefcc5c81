// Gmsh 2.2 as text. Lines come before triangles. Both tags of a line are its marker, and of a triangle its
// region.
#include <fmt/core.h>

#include "refine/output/formats.hpp"

namespace rankwise::refine {
namespace {

bool fits_tags(const ZoneTable& zones) {
  return zones.width <= 1 && std::ranges::all_of(zones.attributes, [](double value) {
           return value >= 0 && value <= INT32_MAX && value == std::floor(value);
         });
}

/// Attributes that are no tags are written as data, and the tags then only tell them apart.
std::vector<std::int32_t> tags_of(const ZoneTable& zones) {
  if (zones.width == 0) return {0};
  std::map<std::vector<double>, std::int32_t> known;
  std::vector<std::int32_t> tags;
  const bool are_tags = fits_tags(zones);
  for (Index zone = 0; zone * zones.width < zones.attributes.size(); ++zone) {
    const std::span<const double> row = zones.of(zone);
    tags.push_back(are_tags ? static_cast<std::int32_t>(row[0])
                            : known.try_emplace({row.begin(), row.end()}, known.size()).first->second);
  }
  return tags;
}

std::string data_header(std::string_view section, const std::string& name, std::int64_t count) {
  return fmt::format("${}\n1\n\"{}\"\n1\n0\n3\n0\n1\n{}\n", section, name, count);
}

std::int64_t id_of(const auto& items, std::size_t k) {
  return 1 + items.first + static_cast<std::int64_t>(k);
}

void write_elements(Printer& printer, OrderedOutput& output, Kind kind, std::int64_t before, char type,
                    auto tag_of) {
  printer.elements(
      output, kind, 3 + printer.numbering().width(kind), [=](Pen& pen, const Run& run, std::size_t k) {
        const std::int32_t tag = tag_of(run, k);
        pen << before + id_of(run, k) << ' ' << type << std::string_view(" 2 ") << tag << ' ' << tag;
        for (std::size_t j = 0; j < run.width; ++j) pen << ' ' << 1 + node_in_turn(run, k, j);
        pen << '\n';
      });
}

void write_data(Printer& printer, OrderedOutput& output) {
  const Numbering& numbering = printer.numbering();
  const std::size_t width = printer.input().width;
  for (std::size_t j = 0; j < width; ++j) {
    printer.text(output, data_header("NodeData", numbered("attribute", j), numbering.nodes()));
    printer.nodes(output, 2, [=](Pen& pen, const Nodes& nodes, std::size_t k) {
      pen << id_of(nodes, k) << ' ' << nodes.attributes[k * width + j] << '\n';
    });
    printer.text(output, "$EndNodeData\n");
  }
  const ZoneTable& zones = printer.survey().zones;
  const std::int64_t lines = numbering.count(Kind::lines);
  for (std::size_t j = 0; !fits_tags(zones) && j < zones.width; ++j) {
    printer.text(output,
                 data_header("ElementData", numbered("region", j), lines + numbering.count(Kind::triangles)));
    printer.elements(output, Kind::lines, 2, [](Pen& pen, const Run& run, std::size_t k) {
      pen << id_of(run, k) << ' ' << 0 << '\n';
    });
    printer.elements(output, Kind::triangles, 2, [&](Pen& pen, const Run& run, std::size_t k) {
      pen << lines + id_of(run, k) << ' ' << zones.of(zone_of(run, k))[j] << '\n';
    });
    printer.text(output, "$EndElementData\n");
  }
}

}  // namespace

void write_gmsh(Printer& printer, OrderedOutput& output) {
  const Numbering& numbering = printer.numbering();
  printer.text(output, fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", numbering.nodes()));
  printer.nodes(output, 3, [](Pen& pen, const Nodes& nodes, std::size_t k) {
    pen << id_of(nodes, k) << ' ' << nodes.points[k].x << ' ' << nodes.points[k].y
        << std::string_view(" 0\n");
  });
  const std::int64_t lines = numbering.count(Kind::lines);
  const bool is_quadratic = numbering.listing().has_midpoints;
  printer.text(output, fmt::format("$EndNodes\n$Elements\n{}\n", lines + numbering.count(Kind::triangles)));
  write_elements(printer, output, Kind::lines, 0, is_quadratic ? '8' : '1',
                 [&](const Run& run, std::size_t k) { return numbering.marker(*run.mesh, run.edges[k]); });
  const std::vector<std::int32_t> tags = tags_of(printer.survey().zones);
  write_elements(printer, output, Kind::triangles, lines, is_quadratic ? '9' : '2',
                 [&](const Run& run, std::size_t k) { return tags[zone_of(run, k)]; });
  printer.text(output, "$EndElements\n");
  write_data(printer, output);
}

}  // namespace rankwise::refine
