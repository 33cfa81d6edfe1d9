warpglass_library(observers wg_emulator wg_model)
# Their loops over lanes run for every access.
split_hot_sources(wg_observers observers/counter.cpp observers/check/race_step.cpp
                  observers/check/block_overlap.cpp)
if(NOT WARPGLASS_SANITIZE AND NOT WARPGLASS_UNOPTIMISED)
  target_compile_options(wg_observers_hot PRIVATE -O3)
endif()
