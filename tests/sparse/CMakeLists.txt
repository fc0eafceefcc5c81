rankwise_serial_test(sparse_qr SOURCES qr_test.cpp LIBRARIES rankwise_sparse_qr rankwise_vectors)
if(TARGET rankwise_sparse_ldl)
  rankwise_mpi_test(sparse SOURCES pencil_test.cpp LIBRARIES rankwise_sparse_ldl rankwise_vectors)
endif()
