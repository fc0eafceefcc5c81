// A picture, on a grid of whole numbers that is fine enough to zoom into. Each region has a colour.
#include <fmt/core.h>

#include "refine/output/formats.hpp"

namespace rankwise::refine {

void write_svg(Printer& printer, OrderedOutput& output) {
  using namespace std::string_view_literals;
  constexpr double side = 1e5;
  constexpr double pixels = 800;
  constexpr double margin = side / 100;
  static constexpr std::array colours{"#dbe9f6"sv, "#fde3c8"sv, "#d6efd0"sv, "#f6d5da"sv,
                                      "#e4dcf1"sv, "#fbf3c4"sv, "#cfeeee"sv};
  const Box box = printer.survey().domain.outline.box();
  const double scale = (side - 2 * margin) / box.extent();
  const Point size = scale * box.size() + Point{2 * margin, 2 * margin};
  const auto triangles = static_cast<double>(printer.numbering().count(Kind::triangles));
  const double stroke = std::min(side / pixels / 2, 0.025 * std::sqrt(size.x * size.y / triangles));
  printer.text(output,
               fmt::format("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0f}\" height=\"{:.0f}\" "
                           "viewBox=\"0 0 {:.0f} {:.0f}\">\n"
                           "<g stroke=\"#3d566e\" stroke-width=\"{:.3g}\" stroke-linejoin=\"round\">\n",
                           size.x * pixels / side, size.y * pixels / side, size.x, size.y, stroke));
  const auto draw = [&](Pen& pen, char command, Point point) {
    pen << command << std::int64_t{std::llround(margin + scale * (point.x - box.low.x))} << ' '
        << std::int64_t{std::llround(margin + scale * (box.high.y - point.y))};
  };
  // Readers limit the length of an attribute.
  constexpr std::size_t in_path = 1024;
  printer.elements(output, Kind::triangles, 3, [&](Pen& pen, const Run& run, std::size_t k) {
    const auto starts_path = [&](std::size_t at) {
      return at == run.size() || at % in_path == 0 || zone_of(run, at) != zone_of(run, at - 1);
    };
    if (starts_path(k)) pen << "<path fill=\""sv << colours[zone_of(run, k) % colours.size()] << "\" d=\""sv;
    const auto points = run.mesh->points_of(triangle_of(run.edges[k]));
    for (int corner = 0; corner < 3; ++corner) draw(pen, corner == 0 ? 'M' : ' ', points[corner]);
    pen << (starts_path(k + 1) ? "z\"/>\n"sv : "z"sv);
  });
  printer.text(output,
               fmt::format("</g>\n<g stroke=\"#14283c\" stroke-width=\"{:.3g}\" stroke-linecap=\"round\">\n",
                           2.5 * stroke));
  printer.elements(output, Kind::lines, 2, [&](Pen& pen, const Run& run, std::size_t k) {
    if (k % in_path == 0) pen << "<path d=\""sv;
    draw(pen, 'M', run.mesh->point(run.mesh->from(run.edges[k])));
    draw(pen, ' ', run.mesh->point(run.mesh->to(run.edges[k])));
    if (k + 1 == run.size() || (k + 1) % in_path == 0) pen << "\"/>\n"sv;
  });
  printer.text(output, "</g>\n</svg>\n");
}

}  // namespace rankwise::refine
