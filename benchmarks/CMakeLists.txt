# The library through which peers.py runs the filters. The application does not use it.
add_library(warpglass_bridge MODULE bridge.cpp)
target_link_libraries(warpglass_bridge PRIVATE wg_filters)
# None of its symbols may stand in for those of the peers' libraries.
target_link_options(warpglass_bridge PRIVATE LINKER:--exclude-libs,ALL)
# The program's own copy of the OpenMP runtime cannot be part of a shared library.
target_link_options(warpglass_bridge PRIVATE LINKER:--no-as-needed -lgomp)
get_property(kernel_libraries DIRECTORY ../cuda PROPERTY BUILDSYSTEM_TARGETS)
set_target_properties(${kernel_libraries} PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(bench_emulator emulator.cpp)
target_include_directories(bench_emulator PRIVATE ../tests)
target_link_libraries(bench_emulator PRIVATE wg_filters)
