rankwise_library(rankwise_jd
  SOURCES davidson.cpp mass.cpp pairs.cpp problem.cpp report.cpp solve.cpp input/models.cpp input/pencil_file.cpp
    methods/chebyshev.cpp methods/choice.cpp methods/corrections.cpp methods/filter.cpp methods/lanczos.cpp
    methods/shift_invert.cpp
  PUBLIC rankwise_sparse_ldl rankwise_gpu rankwise_sparse_qr rankwise_table)
rankwise_tool(jd rankwise_jd)
