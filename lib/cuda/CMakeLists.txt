rankwise_library(rankwise_gpu SOURCES load.cpp PUBLIC rankwise_job PRIVATE ${CMAKE_DL_LIBS})

if(RANKWISE_HAS_CUDA)
  add_subdirectory(module)
  add_dependencies(tools rankwise_cuda)
  install(TARGETS rankwise_cuda DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
