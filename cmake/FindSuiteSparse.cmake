# CHOLMOD and SPQR, as the target SuiteSparse::SuiteSparse.

find_path(SuiteSparse_INCLUDE_DIR SuiteSparseQR.hpp PATH_SUFFIXES suitesparse)
find_library(CHOLMOD_LIBRARY cholmod)
find_library(SPQR_LIBRARY spqr)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(SuiteSparse REQUIRED_VARS SPQR_LIBRARY CHOLMOD_LIBRARY SuiteSparse_INCLUDE_DIR)

if(SuiteSparse_FOUND AND NOT TARGET SuiteSparse::SuiteSparse)
  add_library(SuiteSparse::SuiteSparse INTERFACE IMPORTED)
  target_include_directories(SuiteSparse::SuiteSparse INTERFACE ${SuiteSparse_INCLUDE_DIR})
  target_link_libraries(SuiteSparse::SuiteSparse INTERFACE ${SPQR_LIBRARY} ${CHOLMOD_LIBRARY})
endif()
