rankwise_library(rankwise_recur
  SOURCES exact.cpp far_term.cpp lanes.cpp real.cpp recur.cpp recurrence.cpp
  PUBLIC rankwise_exact
  PRIVATE rankwise_vectors)
rankwise_tool(recur rankwise_recur)
