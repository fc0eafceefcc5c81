rankwise_library(rankwise_tsqr
  SOURCES factor.cpp least_squares.cpp matrix_io.cpp
  PUBLIC rankwise_dense rankwise_gpu rankwise_table)
rankwise_tool(tsqr rankwise_tsqr)
