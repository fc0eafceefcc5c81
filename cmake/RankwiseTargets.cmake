# How every library and tool of the project is compiled.

option(RANKWISE_WERROR "Treat warnings as errors" OFF)

# Fused multiply-add would make floats differ between processors.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;$<$<BOOL:${RANKWISE_WERROR}>:-Werror>>")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# rankwise_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
# An internal static library. Its headers are included by folder, as "io/output.hpp" or "align/scoring.hpp".
function(rankwise_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]+" top ${folder})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/${top})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

add_custom_target(tools)

# rankwise_tool(NAME target...)
# The executable rw-NAME, from main.cpp and the given libraries.
function(rankwise_tool name)
  add_executable(rw-${name} main.cpp)
  target_link_libraries(rw-${name} PRIVATE rankwise_cli ${ARGN})
  add_dependencies(tools rw-${name})
  install(TARGETS rw-${name})
endfunction()

# Highway, for kernels that keep vectors in arrays, which rules out targets whose vectors have no fixed size.
# They need at least 128 bits: SSSE3 on x86, and Highway's emulation where it knows no instruction set.
add_library(rankwise_vectors INTERFACE)
target_link_libraries(rankwise_vectors INTERFACE hwy::hwy)
target_compile_definitions(rankwise_vectors INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)" HWY_BROKEN_EMU128=0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(rankwise_vectors INTERFACE -mssse3)
endif()
