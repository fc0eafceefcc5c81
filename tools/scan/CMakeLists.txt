rankwise_library(rankwise_scan
  SOURCES block_kernels.cpp block_sum.cpp carry.cpp kernel.cpp plan.cpp scanner.cpp seams.cpp table_scan.cpp
  PUBLIC rankwise_table
  PRIVATE hwy::hwy)
rankwise_tool(scan rankwise_scan)
