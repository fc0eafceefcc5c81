# cuda-check. This folder is also a project of its own, for a machine that has only nvcc and CMake.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
  project(RankwiseCudaCheck LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  include(../../../cmake/RankwiseCuda.cmake)
  if(NOT RANKWISE_HAS_CUDA)
    message(FATAL_ERROR "nvcc 12 or later was not found")
  endif()
  add_subdirectory(../module module)
endif()

add_executable(cuda-check dense_checks.cpp dense_race.cpp main.cpp sparse_checks.cpp sparse_race.cpp)
target_link_libraries(cuda-check PRIVATE rankwise_cuda_parts CUDA::cusolver CUDA::cusparse)

add_library(rankwise_plain_analysis STATIC plain_analysis.cpp)
target_include_directories(rankwise_plain_analysis PRIVATE ../..)
target_link_libraries(cuda-check PRIVATE $<IF:$<TARGET_EXISTS:rankwise_sparse>,rankwise_sparse,rankwise_plain_analysis>)
