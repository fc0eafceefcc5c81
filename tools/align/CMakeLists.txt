add_subdirectory(core)

rankwise_library(rankwise_align
  SOURCES
    driver/all_pairs.cpp driver/dealer.cpp driver/plan.cpp driver/reporter.cpp driver/selection.cpp
    driver/zipped.cpp
    input/byte_set.cpp input/record_parser.cpp input/record_queue.cpp input/record_reader.cpp
    output/cigar.cpp output/formats.cpp output/gapped.cpp output/sam.cpp output/sam_references.cpp
    output/tables.cpp
    scoring/choice.cpp scoring/matrix_file.cpp scoring/named_matrices.cpp scoring/nucleotides.cpp
    settings.cpp
  PUBLIC rankwise_align_core rankwise_cli
  PRIVATE hwy::hwy)

rankwise_tool(align rankwise_align)
