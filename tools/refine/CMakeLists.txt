rankwise_library(rankwise_refine
  SOURCES meshing.cpp
          geometry/cells.cpp geometry/hilbert.cpp geometry/hull.cpp geometry/predicates.cpp
          input/earlier_mesh.cpp input/read.cpp input/records.cpp input/triangle_files.cpp
          mesh/delaunay.cpp mesh/editor.cpp mesh/element_caps.cpp mesh/outline.cpp mesh/refiner.cpp mesh/segments.cpp
          mesh/zones.cpp
          output/gmsh.cpp output/numbering.cpp output/printer.cpp output/svg.cpp output/triangle.cpp output/vtu.cpp
          patches/band.cpp patches/core.cpp patches/first_mesh.cpp patches/pieces.cpp patches/rounds.cpp patches/seam.cpp
          worklist/threads.cpp
  PUBLIC rankwise_table Threads::Threads)
rankwise_tool(refine rankwise_refine)

# CGAL's own package would put its flags on every file, and one file needs them.
target_include_directories(rankwise_refine SYSTEM PRIVATE ${CGAL_INCLUDE_DIR})
set_source_files_properties(geometry/predicates.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
target_link_libraries(rankwise_refine PRIVATE gmp)
target_compile_options(rankwise_refine PRIVATE -fno-math-errno)
