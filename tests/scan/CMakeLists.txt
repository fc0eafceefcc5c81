rankwise_mpi_test(scanner SOURCES scanner_test.cpp LIBRARIES rankwise_scan hwy::hwy)
rankwise_tool_test(rw_scan test_scan.py)
