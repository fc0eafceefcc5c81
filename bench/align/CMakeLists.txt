find_library(PARASAIL_LIBRARY parasail REQUIRED)
find_library(WFA2_LIBRARY wfa2 REQUIRED)
find_library(MINIMAP2_LIBRARY minimap2 REQUIRED)
find_library(EDLIB_LIBRARY edlib REQUIRED)
find_path(WFA2_INCLUDE_DIR wavefront/wavefront_align.h PATH_SUFFIXES wfa2lib REQUIRED)

add_executable(bench-align edlib.cpp ksw2.cpp main.cpp parasail.cpp race.cpp seqan.cpp wfa.cpp workload.cpp)
target_include_directories(bench-align SYSTEM PRIVATE ${WFA2_INCLUDE_DIR})
target_link_libraries(bench-align PRIVATE rankwise_align hwy::hwy
  ${PARASAIL_LIBRARY} ${WFA2_LIBRARY} ${MINIMAP2_LIBRARY} ${EDLIB_LIBRARY})

# SeqAn picks its vectors when it is compiled.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set_source_files_properties(seqan.cpp PROPERTIES COMPILE_OPTIONS -march=native)
endif()
