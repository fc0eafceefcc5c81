add_library(rankwise SHARED collectives.cpp communicator.cpp error.cpp messages.cpp scan.cpp session.cpp)
add_library(Rankwise::rankwise ALIAS rankwise)
target_compile_features(rankwise PUBLIC cxx_std_20)
target_include_directories(rankwise PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rankwise PUBLIC MPI::MPI_CXX)
set_target_properties(rankwise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Rankwise)
write_basic_package_version_file(RankwiseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS rankwise EXPORT RankwiseExports)
install(EXPORT RankwiseExports NAMESPACE Rankwise:: DESTINATION ${package_folder})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/RankwiseConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/RankwiseConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rankwise FILES_MATCHING PATTERN "*.hpp")
