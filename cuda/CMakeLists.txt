# Each library links only those above it.
include(platform/platform.cmake)
warpglass_library(core wg_platform)
include(compile/compile.cmake)
include(emulator/emulator.cmake)

warpglass_library(planning wg_programs wg_emulator OpenMP::OpenMP_CXX FOLDERS drawing gpu planning)
target_compile_options(wg_planning PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
split_hot_sources(wg_planning drawing/*.cpp planning/picture_data.cpp planning/buffers.cpp)
if(WARPGLASS_HAS_CUDA)
  target_link_libraries(wg_planning PUBLIC cuda_headers)
endif()

include(filters/filters.cmake)
include(runtime/runtime.cmake)
