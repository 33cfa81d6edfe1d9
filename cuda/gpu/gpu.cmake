# GCC vectorises a loop that compares reals only where a comparison cannot trap.
target_compile_options(wg_drawing PRIVATE -fno-trapping-math)

warpglass_library(gpu wg_programs wg_drawing wg_model)
target_compile_options(wg_gpu PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION})
if(WARPGLASS_HAS_CUDA)
  target_link_libraries(wg_gpu PUBLIC cuda_headers)
endif()
