rankwise_library(rankwise_io
  SOURCES file.cpp input.cpp number_format.cpp output.cpp shared_input.cpp spool.cpp temporary_file.cpp
  PUBLIC rankwise_job
  PRIVATE dragonbox::dragonbox ZLIB::ZLIB)
add_subdirectory(table)
