rankwise_serial_test(library_values SOURCES values_test.cpp)
rankwise_mpi_test(library SOURCES communication_test.cpp scan_test.cpp LIBRARIES fmt::fmt)
rankwise_tool_test(library_package test_package.py)

# The test builds this program itself. The target gives the linters its compile command.
add_executable(bracket_depth EXCLUDE_FROM_ALL user_project/bracket_depth.cpp)
target_link_libraries(bracket_depth PRIVATE Rankwise::rankwise)
