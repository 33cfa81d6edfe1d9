warpglass_library(emulator wg_ptx)
# A kernel's arithmetic is done as written, and registers are read as several types.
target_compile_options(wg_emulator PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION}
  -fwrapv -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math)

# What runs for every instruction stays optimised, also under a sanitizer.
split_hot_sources(wg_emulator emulator/ops/*.cpp emulator/run/scheduler.cpp emulator/run/block.cpp
                  emulator/run/barriers.cpp emulator/run/warp_sync.cpp emulator/run/calls.cpp
                  emulator/run/budget.cpp emulator/run/quiet_loads.cpp emulator/observer.cpp)
target_compile_options(wg_emulator_hot PRIVATE ${WARPGLASS_FULL_OPTIMISATION})
