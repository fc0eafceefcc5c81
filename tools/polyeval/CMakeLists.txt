rankwise_library(rankwise_polyeval
  SOURCES evaluate.cpp exact.cpp horner.cpp modular.cpp real.cpp
  PUBLIC rankwise_exact
  PRIVATE rankwise_vectors)
rankwise_tool(polyeval rankwise_polyeval)
