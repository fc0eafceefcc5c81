rankwise_library(rankwise_align_core
  SOURCES aligner.cpp batcher.cpp border.cpp buffer.cpp model.cpp row_scan.cpp saved_tiles.cpp strip_pass.cpp
    tiled.cpp windows.cpp simd/batch.cpp simd/difference_tile.cpp simd/local_tile.cpp simd/wavefront.cpp
  PUBLIC rankwise_job
  PRIVATE rankwise_align_targets)

# The kernels keep vectors in arrays, which rules out targets whose vectors have no fixed size. They need at
# least 128 bits: SSSE3 on x86, and Highway's emulation where it knows no instruction set.
add_library(rankwise_align_targets INTERFACE)
target_link_libraries(rankwise_align_targets INTERFACE hwy::hwy)
target_compile_definitions(rankwise_align_targets INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)" HWY_BROKEN_EMU128=0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(rankwise_align_targets INTERFACE -mssse3)
endif()
