rankwise_tool_test(rw_tsqr test_tsqr.py)
rankwise_tool_test(rw_tsqr_corpus test_corpus.py)
