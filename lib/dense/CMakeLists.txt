rankwise_library(rankwise_dense
  SOURCES chain.cpp coefficients.cpp decompositions.cpp householder.cpp jacobi.cpp local_qr.cpp orthonormalise.cpp strip.cpp
    tsqr.cpp vectors.cpp
  PUBLIC rankwise_io
  PRIVATE rankwise_vectors ${LAPACKE_LIBRARY})
target_include_directories(rankwise_dense SYSTEM PRIVATE ${LAPACKE_INCLUDE_DIR})
