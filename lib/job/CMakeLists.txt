rankwise_library(rankwise_job SOURCES job.cpp progress.cpp PUBLIC rankwise fmt::fmt)
