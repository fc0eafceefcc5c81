rankwise_library(rankwise_sparse
  SOURCES halo.cpp pencil.cpp product.cpp recurrence.cpp supernodes.cpp
  PUBLIC rankwise_dense
  PRIVATE rankwise_vectors SuiteSparse::SuiteSparse)

rankwise_library(rankwise_sparse_qr
  SOURCES batched_qr.cpp qr_levels.cpp qr_plan.cpp spqr.cpp
  PUBLIC rankwise_sparse
  PRIVATE rankwise_vectors SuiteSparse::SuiteSparse)

if(MUMPS_FOUND)
  rankwise_library(rankwise_sparse_ldl
    SOURCES ldl.cpp ldl_panels.cpp mumps.cpp shifted_solver.cpp
    PUBLIC rankwise_sparse
    PRIVATE rankwise_vectors MUMPS::MUMPS)
endif()
