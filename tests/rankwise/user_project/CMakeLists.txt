cmake_minimum_required(VERSION 3.22)
project(BracketDepth LANGUAGES CXX)

find_package(Rankwise 0.1 REQUIRED)
add_executable(bracket_depth bracket_depth.cpp)
target_link_libraries(bracket_depth PRIVATE Rankwise::rankwise)
