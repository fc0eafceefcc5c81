add_executable(bench-cgal main.cpp)
target_include_directories(bench-cgal SYSTEM PRIVATE ${CGAL_INCLUDE_DIR})
target_compile_options(bench-cgal PRIVATE -frounding-math)
target_link_libraries(bench-cgal PRIVATE fmt::fmt gmp)
