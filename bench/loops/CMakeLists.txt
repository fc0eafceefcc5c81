add_executable(bench-loops main.cpp)
target_link_libraries(bench-loops PRIVATE rankwise_exact)
