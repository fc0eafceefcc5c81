rankwise_tool_test(no_gpu test_no_gpu.py)

# These are skipped without a GPU.
function(rankwise_gpu_test name)
  rankwise_tool_test(${name} ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT RANKWISE_DEVICE=cuda)
  set_property(TEST ${name} PROPERTY SKIP_REGULAR_EXPRESSION "there is no GPU")
endfunction()

if(TARGET cuda-check)
  rankwise_register_test(cuda_module cuda-check check)
  set_property(TEST cuda_module PROPERTY SKIP_RETURN_CODE 77)
  rankwise_gpu_test(rw_tsqr_on_gpu ../tsqr)
  rankwise_gpu_test(rw_batchqr_on_gpu ../batchqr)
  rankwise_gpu_test(rw_jd_on_gpu ../jd -k "batched or block_size")
endif()
