rankwise_library(rankwise_align_core
  SOURCES aligner.cpp batcher.cpp border.cpp buffer.cpp model.cpp row_scan.cpp saved_tiles.cpp strip_pass.cpp
    tiled.cpp windows.cpp simd/batch.cpp simd/difference_tile.cpp simd/local_tile.cpp simd/wavefront.cpp
  PUBLIC rankwise_job
  PRIVATE rankwise_vectors)
