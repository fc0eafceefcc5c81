// bench-cgal IN.node OUT: CGAL's Delaunay triangulation as a whole program, which writes OUT.node and
// OUT.ele. It prints the seconds of the triangulation alone. CGAL's triangulations are under the GPL, and no
// tool includes them.
#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>
#include <fmt/compile.h>

#include <charconv>
#include <chrono>
#include <filesystem>
#include <fstream>

namespace {

using Vertex = CGAL::Triangulation_vertex_base_with_info_2<unsigned, CGAL::Epick>;
using Delaunay = CGAL::Delaunay_triangulation_2<CGAL::Epick, CGAL::Triangulation_data_structure_2<Vertex>>;
using Points = std::vector<std::pair<CGAL::Epick::Point_2, unsigned>>;

Points read_points(const std::string& path) {
  std::string text(std::filesystem::file_size(path), '\0');
  std::ifstream(path).read(text.data(), std::ssize(text));
  const char* at = text.data();
  const auto next = [&](auto value) {
    at = std::from_chars(at, text.data() + text.size(), value).ptr + 1;
    return value;
  };
  Points points(next(0U));
  at = text.data() + text.find('\n') + 1;
  for (auto& [point, number] : points) {
    number = next(0U);
    const double x = next(0.0);
    point = {x, next(0.0)};
  }
  return points;
}

void write_mesh(const std::string& stem, const Points& points, const Delaunay& mesh) {
  std::array<char, 128> line{};
  std::ofstream nodes(stem + ".node");
  nodes << points.size() << " 2 0 0\n";
  for (const auto& [point, number] : points)
    nodes.write(
        line.data(),
        fmt::format_to(line.data(), FMT_COMPILE("{} {} {}\n"), number, point.x(), point.y()) - line.data());
  std::ofstream elements(stem + ".ele");
  elements << mesh.number_of_faces() << " 3 0\n";
  unsigned count = 0;
  for (const auto face : mesh.finite_face_handles()) {
    const auto corner = [&](int k) { return face->vertex(k)->info(); };
    elements.write(line.data(), fmt::format_to(line.data(), FMT_COMPILE("{} {} {} {}\n"), ++count, corner(0),
                                               corner(1), corner(2)) -
                                    line.data());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const Points points = read_points(argv[1]);
  const auto start = std::chrono::steady_clock::now();
  const Delaunay mesh(points.begin(), points.end());
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  write_mesh(argv[2], points, mesh);
} catch (...) {
  return 1;
}
