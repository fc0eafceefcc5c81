rankwise_library(rankwise_job SOURCES job.cpp memory.cpp progress.cpp PUBLIC rankwise fmt::fmt)
