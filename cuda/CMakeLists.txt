# Each folder is a library, and links only those above it.
include(platform/platform.cmake)
warpglass_library(core wg_platform)
include(compile/compile.cmake)
include(compile/toolchain/toolchain.cmake)
warpglass_library(ptx wg_core)
include(emulator/emulator.cmake)
include(model/model.cmake)
warpglass_library(observers wg_emulator wg_model)
if(NOT WARPGLASS_SANITIZE)
  # Their loops over lanes run for every access.
  set_source_files_properties(observers/counter.cpp observers/check/race_step.cpp
                              observers/check/block_overlap.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
warpglass_library(drawing wg_core OpenMP::OpenMP_CXX)
include(gpu/gpu.cmake)
warpglass_library(planning wg_compile wg_programs wg_observers OpenMP::OpenMP_CXX)
include(filters/filters.cmake)
include(runtime/runtime.cmake)
