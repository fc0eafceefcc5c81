include(RankwiseTests)

add_subdirectory(support)
add_subdirectory(rankwise)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(scan)
add_subdirectory(align)
