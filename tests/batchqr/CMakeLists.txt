rankwise_tool_test(rw_batchqr test_batchqr.py)
