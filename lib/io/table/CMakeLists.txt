rankwise_library(rankwise_table
  SOURCES cell.cpp complex_rows.cpp decimal_mark.cpp header.cpp layout.cpp market_reader.cpp market_source.cpp
    matrix_market.cpp matrix_reader.cpp npy_header.cpp npy_source.cpp npy_writer.cpp reader.cpp records.cpp
    sample.cpp schema.cpp text_parser.cpp text_source.cpp text_writer.cpp vector_checks.cpp
  PUBLIC rankwise_io
  PRIVATE FastFloat::fast_float hwy::hwy)
