rankwise_library(rankwise_test_main SOURCES main.cpp PUBLIC rankwise GTest::gtest rapidcheck)
