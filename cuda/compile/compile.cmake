# wg_compile compiles kernels. A tool made of it compiles the built-in ones into wg_programs.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS compile/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(built_in|precompile)\\.cpp$")
list(FILTER sources EXCLUDE REGEX "/compile/toolchain/")
add_library(wg_compile STATIC ${sources})
target_link_libraries(wg_compile PUBLIC wg_core ZLIB::ZLIB PRIVATE cuda_headers)
# A wheel has NVIDIA's packages beside it, and must not look where it was built.
set(home_of_build "$<$<NOT:$<BOOL:${SKBUILD}>>:${WARPGLASS_CUDA_FOLDER}>")
target_compile_definitions(wg_compile PRIVATE WG_CUDA_HOME_OF_BUILD="${home_of_build}")

add_executable(precompile compile/precompile.cpp)
target_link_libraries(precompile PRIVATE wg_compile)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu *.cuh)
list(FILTER kernel_files EXCLUDE REGEX "^compile/toolchain/")
# The window compiles the others in the background.
set(wanted drawing/drawing.cu,gpu/probes.cu,filters/original/copy.cu,filters/log/shared_tile.cu)
if(WARPGLASS_PRECOMPILE_ALL)
  set(wanted all)
endif()
list(JOIN WARPGLASS_ARCHS "," archs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/built_in_programs.cpp)
add_custom_command(OUTPUT ${generated} BYPRODUCTS ${generated}.bin
  COMMAND ${CMAKE_COMMAND} -E env WARPGLASS_CUDA_HOME=${WARPGLASS_CUDA_FOLDER}
          ${WARPGLASS_CACHE_SETTING} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:precompile>
          ${generated} ${archs} ${wanted} ${CMAKE_CURRENT_SOURCE_DIR} ${kernel_files}
  DEPENDS precompile ${kernel_files}
  COMMENT "Compiling the built-in kernels" VERBATIM)
add_library(wg_programs STATIC compile/built_in.cpp ${generated})
target_link_libraries(wg_programs PUBLIC wg_compile)
set_target_properties(wg_programs PROPERTIES UNITY_BUILD OFF)

foreach(target wg_compile precompile wg_programs)
  target_compile_options(${target} PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
endforeach()
