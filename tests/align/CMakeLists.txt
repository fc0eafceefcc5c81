add_subdirectory(core)

rankwise_mpi_test(align_driver SOURCES driver_test.cpp input_test.cpp
  LIBRARIES rankwise_align hwy::hwy ZLIB::ZLIB)

foreach(subject corpus formats input ranks scoring)
  rankwise_tool_test(rw_align_${subject} test_${subject}.py)
endforeach()
