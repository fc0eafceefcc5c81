rankwise_serial_test(numbers SOURCES number_test.cpp LIBRARIES rankwise_table FastFloat::fast_float)
rankwise_mpi_test(tables SOURCES reader_test.cpp LIBRARIES rankwise_table)
rankwise_tool_test(text_tables test_text_tables.py)
rankwise_tool_test(npy test_npy.py)
