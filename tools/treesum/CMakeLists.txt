rankwise_library(rankwise_treesum
  SOURCES directory.cpp list_ranking.cpp newick.cpp newick_parser.cpp totals.cpp tour.cpp tree_table.cpp treesum.cpp values.cpp
  PUBLIC rankwise_table)
target_include_directories(rankwise_treesum SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
rankwise_tool(treesum rankwise_treesum)
