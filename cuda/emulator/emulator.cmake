warpglass_library(emulator wg_ptx)
# A kernel's arithmetic is done as written, and registers are read as several types.
target_compile_options(wg_emulator PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION}
  -fwrapv -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math)

# What runs for every instruction stays optimised, also under a sanitizer.
file(GLOB emulator_hot_sources CONFIGURE_DEPENDS emulator/ops/*.cpp emulator/run/scheduler.cpp
     emulator/run/block.cpp emulator/run/barriers.cpp emulator/run/warp_sync.cpp emulator/run/calls.cpp
     emulator/run/budget.cpp)
if(WARPGLASS_SANITIZE)
  set(emulator_hot_options -O1)
else()
  set(emulator_hot_options -O2 -ftree-vectorize "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>")
endif()
set_source_files_properties(${emulator_hot_sources} PROPERTIES
                            COMPILE_OPTIONS "${emulator_hot_options}")
