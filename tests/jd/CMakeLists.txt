rankwise_tool_test(rw_jd test_jd.py)
rankwise_tool_test(rw_jd_properties test_properties.py)
rankwise_tool_test(rw_jd_corpus test_corpus.py)
