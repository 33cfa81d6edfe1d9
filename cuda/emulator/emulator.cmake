warpglass_library(emulator wg_core FOLDERS ptx emulator model observers)
# A kernel's arithmetic is done as written, and registers are read as several types.
target_compile_options(wg_emulator PRIVATE ${WARPGLASS_LEAST_OPTIMISATION}
                       -fwrapv -ffp-contract=off -fno-strict-aliasing)
file(GLOB card_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/cards/*.json)
warpglass_embed(wg_emulator card_files "" ${card_files})

# What runs for every instruction or access stays optimised, also under a sanitizer.
set(running barriers block budget calls quiet_loads scheduler warp_sync)
list(TRANSFORM running REPLACE ".+" "emulator/run/\\0.cpp")
set(checking barriers block_overlap chunk history local_pointers ordering race_step races
             result_damage undefined_values undo_log unset_memory vector_clock)
list(TRANSFORM checking REPLACE ".+" "observers/check/\\0.cpp")
split_hot_sources(wg_emulator ${running} ${checking} emulator/ops/*.cpp emulator/observer.cpp
                  model/requests.cpp model/cost_cache.cpp observers/counter.cpp observers/writers.cpp
                  observers/estimate/*_path.cpp observers/estimate/profiler.cpp)
