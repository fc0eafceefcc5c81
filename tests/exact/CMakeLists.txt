rankwise_mpi_test(exact SOURCES numbers_test.cpp LIBRARIES rankwise_exact ZLIB::ZLIB)
