# The parallel MUMPS for doubles, as the target MUMPS::MUMPS. It must have been built with the MPI in use.

find_path(MUMPS_INCLUDE_DIR dmumps_c.h PATH_SUFFIXES MUMPS)
find_library(MUMPS_LIBRARY dmumps)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(MUMPS REQUIRED_VARS MUMPS_LIBRARY MUMPS_INCLUDE_DIR)

if(MUMPS_FOUND AND NOT TARGET MUMPS::MUMPS)
  add_library(MUMPS::MUMPS INTERFACE IMPORTED)
  target_include_directories(MUMPS::MUMPS INTERFACE ${MUMPS_INCLUDE_DIR})
  target_link_libraries(MUMPS::MUMPS INTERFACE ${MUMPS_LIBRARY})
endif()
