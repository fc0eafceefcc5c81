// Gmsh 2.2 as text. Lines come before triangles. Both tags of a line are its marker, and of a triangle its
// region.
#include <fmt/format.h>

#include "refine/output/formats.hpp"

namespace rankwise::refine {
namespace {

struct Tags {
  std::vector<std::int32_t> of_zones;
  std::string names;  ///< a section, if there is need of one
};

/// Attributes that cannot be tags become the tags' names.
Tags tags_for(const ZoneTable& zones) {
  if (zones.width == 0) return {{0}, ""};
  const auto is_tag = [](double value) {
    return value >= 0 && value <= INT32_MAX && value == std::floor(value);
  };
  if (zones.width == 1 && std::ranges::all_of(zones.attributes, is_tag))
    return {{zones.attributes.begin(), zones.attributes.end()}, ""};
  std::map<std::string, std::int32_t> known;
  Tags tags;
  for (Index zone = 0; zone * zones.width < zones.attributes.size(); ++zone) {
    const auto [entry, is_new] =
        known.try_emplace(fmt::format("{}", fmt::join(zones.of(zone), ",")), known.size() + 1);
    if (is_new) tags.names += fmt::format("2 {} \"{}\"\n", entry->second, entry->first);
    tags.of_zones.push_back(entry->second);
  }
  tags.names = fmt::format("$PhysicalNames\n{}\n{}$EndPhysicalNames\n", known.size(), tags.names);
  return tags;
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

void write_attributes(Printer& printer, OrderedOutput& output) {
  const Numbering& numbering = printer.numbering();
  const std::size_t width = printer.input().width;
  for (std::size_t j = 0; j < width; ++j) {
    printer.text(output, fmt::format("$NodeData\n1\n\"{}\"\n1\n0\n3\n0\n1\n{}\n", numbered("attribute", j),
                                     numbering.nodes()));
    printer.nodes(output, 2, [=](Pen& pen, const Nodes& nodes, std::size_t k) {
      pen << id_of(nodes, k) << ' ' << nodes.attributes[k * width + j] << '\n';
    });
    printer.text(output, "$EndNodeData\n");
  }
}

}  // namespace

void write_gmsh(Printer& printer, OrderedOutput& output) {
  const Numbering& numbering = printer.numbering();
  const Tags tags = tags_for(printer.survey().zones);
  printer.text(output, fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n{}$Nodes\n{}\n", tags.names,
                                   numbering.nodes()));
  printer.nodes(output, 3, [](Pen& pen, const Nodes& nodes, std::size_t k) {
    pen << id_of(nodes, k) << ' ' << nodes.points[k].x << ' ' << nodes.points[k].y
        << std::string_view(" 0\n");
  });
  const std::int64_t lines = numbering.count(Kind::lines);
  const bool is_quadratic = numbering.listing().has_midpoints;
  printer.text(output, fmt::format("$EndNodes\n$Elements\n{}\n", lines + numbering.count(Kind::triangles)));
  write_elements(printer, output, Kind::lines, 0, is_quadratic ? '8' : '1',
                 [&](const Run& run, std::size_t k) { return numbering.marker(*run.mesh, run.edges[k]); });

  write_elements(printer, output, Kind::triangles, lines, is_quadratic ? '9' : '2',
                 [&](const Run& run, std::size_t k) { return tags.of_zones[zone_of(run, k)]; });
  printer.text(output, "$EndElements\n");
  write_attributes(printer, output);
}

}  // namespace rankwise::refine
