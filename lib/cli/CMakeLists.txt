rankwise_library(rankwise_cli
  SOURCES command_line.cpp options.cpp runner.cpp stats.cpp
  PUBLIC rankwise_io
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(runner.cpp PROPERTIES COMPILE_DEFINITIONS RANKWISE_VERSION="${PROJECT_VERSION}")
