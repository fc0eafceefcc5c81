rankwise_library(rankwise_random
  SOURCES distributions.cpp engines.cpp generate.cpp leap.cpp
  PUBLIC rankwise_table
  PRIVATE rankwise_vectors)
rankwise_tool(random rankwise_random)
