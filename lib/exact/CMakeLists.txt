rankwise_library(rankwise_exact
  SOURCES columns.cpp integer.cpp number_stream.cpp rational.cpp
  PUBLIC rankwise_table FLINT::FLINT)
