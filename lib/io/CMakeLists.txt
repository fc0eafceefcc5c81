rankwise_library(rankwise_io
  SOURCES file.cpp input.cpp output.cpp temporary_file.cpp
  PUBLIC rankwise_job
  PRIVATE ZLIB::ZLIB)
