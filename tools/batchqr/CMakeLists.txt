rankwise_library(rankwise_batchqr
  SOURCES batchqr.cpp family.cpp solver.cpp tables.cpp
  PUBLIC rankwise_gpu rankwise_sparse_qr rankwise_table)
rankwise_tool(batchqr rankwise_batchqr)
