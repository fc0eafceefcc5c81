# It needs nothing but CUDA, whose runtime it carries.
cmake_path(SET libraries NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_library(rankwise_cuda_parts OBJECT
  batch_solver.cpp fronts.cu gpu.cpp streamed_qr.cpp tiles.cu tree_qr.cpp ${libraries}/sparse/qr_levels.cpp
  ${libraries}/sparse/qr_plan.cpp)
target_include_directories(rankwise_cuda_parts PUBLIC ${libraries})
target_link_libraries(rankwise_cuda_parts PUBLIC CUDA::cudart_static)
target_compile_options(rankwise_cuda_parts PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${RANKWISE_WERROR}>>:--Werror=all-warnings>")
set_target_properties(rankwise_cuda_parts PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_library(rankwise_cuda MODULE)
target_link_libraries(rankwise_cuda PRIVATE rankwise_cuda_parts)
