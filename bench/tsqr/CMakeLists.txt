find_package(Eigen3 REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack REQUIRED)

add_executable(bench-tsqr eigen.cpp lapack.cpp main.cpp scalapack.cpp)
target_link_libraries(bench-tsqr PRIVATE rankwise_dense Eigen3::Eigen hwy::hwy ${SCALAPACK_LIBRARY} ${OPENBLAS_LIBRARY})

# Eigen picks its vectors when it is compiled. GCC 12 warns about its own AVX-512 header there.
set_source_files_properties(eigen.cpp PROPERTIES
  COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-w")
