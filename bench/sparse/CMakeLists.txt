find_package(Eigen3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SLEPC REQUIRED IMPORTED_TARGET SLEPc PETSc)
find_path(SPECTRA_INCLUDE_DIR Spectra/SymEigsSolver.h REQUIRED)

add_executable(bench-sparse main.cpp slepc.cpp spectra.cpp spqr.cpp)
target_include_directories(bench-sparse SYSTEM PRIVATE ${SPECTRA_INCLUDE_DIR})
target_link_libraries(bench-sparse PRIVATE Eigen3::Eigen MPI::MPI_CXX PkgConfig::SLEPC SuiteSparse::SuiteSparse)

# Eigen picks its vectors when it is compiled. GCC 12 warns about its own AVX-512 header there.
set_source_files_properties(spectra.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast;-w")
