add_executable(rw-example example_tool.cpp)
target_link_libraries(rw-example PRIVATE rankwise_cli)
set_target_properties(rw-example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
rankwise_tool_test(runner test_runner.py)
