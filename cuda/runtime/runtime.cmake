# warpglass_runtime is the shared library that programs link. wg_runtime builds them with
# clang, and is their device.
if(WIN32)
  add_library(wg_runtime STATIC runtime/no_programs.cpp compile/toolchain/sources.cpp
              compile/toolchain/files.cpp runtime/device/byte_ranges.cpp)
  target_link_libraries(wg_runtime PUBLIC wg_emulator wg_compile)
  return()
endif()
include(compile/toolchain/toolchain.cmake)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/runtime)

file(STRINGS ${WARPGLASS_CUDA_HEADERS}/driver_types.h errors REGEX "^ *cuda(Success|Error[A-Za-z0-9]+) += +[0-9]+")
list(TRANSFORM errors REPLACE "^ *([A-Za-z0-9]+) += +([0-9]+).*" "case \\2: return \"\\1\"@end@")
list(JOIN errors "\n" errors)
set(end ";")
file(CONFIGURE OUTPUT ${generated}/error_names.inc CONTENT "${errors}\n" @ONLY)

# Every function of the header gets a definition that refuses the call, unless it has a real one.
file(READ ${WARPGLASS_CUDA_HEADERS}/cuda_runtime_api.h header)
string(REGEX MATCHALL "CUDARTAPI +cuda[A-Za-z0-9_]+" lacking "${header}")
list(TRANSFORM lacking REPLACE "CUDARTAPI +" "")
# The header renames some by adding a version, which matters only where they are lacking.
string(REGEX MATCHALL "cuda[A-Za-z0-9]+_v[0-9]" renamed "${header}")
list(APPEND lacking ${renamed})
list(REMOVE_DUPLICATES lacking)
list(TRANSFORM lacking REPLACE ".+" "WG_LACKING(\\0)")
list(JOIN lacking "\n" lacking)
file(CONFIGURE OUTPUT ${generated}/lacking_files.cpp
     CONTENT "#include \"runtime/library/lacking_call.hpp\"\n${lacking}\n")

# libbacktrace comes with GCC.
execute_process(COMMAND gcc -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${backtrace}")
  find_library(backtrace_of_system libbacktrace.a REQUIRED)
  find_file(backtrace_header backtrace.h REQUIRED)
  set(backtrace ${backtrace_of_system})
else()
  get_filename_component(backtrace_header ${backtrace}/../include/backtrace.h ABSOLUTE)
endif()

file(GLOB sources CONFIGURE_DEPENDS runtime/library/*.cpp platform/program/*.cpp
     platform/linux/unique_fd.cpp)
add_library(warpglass_runtime SHARED ${sources} ${generated}/lacking_files.cpp)
set_source_files_properties(${generated}/lacking_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(warpglass_runtime PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
target_compile_definitions(warpglass_runtime PRIVATE WG_BACKTRACE_HEADER="${backtrace_header}")
# Programs are built without sanitizers, so the library that they load must be too.
target_compile_options(warpglass_runtime PRIVATE ${WARPGLASS_LEAST_OPTIMISATION} -g0 -fno-sanitize=all)
target_link_options(warpglass_runtime PRIVATE -fno-sanitize=all LINKER:--wrap=dl_iterate_phdr
                    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/library/exports.map LINKER:-z,defs)
target_link_libraries(warpglass_runtime PRIVATE cuda_headers ${backtrace}
                      Threads::Threads rt ${CMAKE_DL_LIBS})
install(TARGETS warpglass_runtime DESTINATION lib/warpglass)
# With no soname, a program notes the library's whole path, and so finds it however it was linked.
set_target_properties(warpglass_runtime PROPERTIES NO_SONAME ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpglass)

file(GLOB sources CONFIGURE_DEPENDS compile/toolchain/*.cpp runtime/*.cpp runtime/device/*.cpp
     runtime/calls/*.cpp)
list(FILTER sources EXCLUDE REGEX "/no_programs\\.cpp$")
add_library(wg_runtime STATIC ${sources} platform/program/link.cpp)
target_include_directories(wg_runtime PRIVATE ${generated})
target_compile_options(wg_runtime PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
target_link_libraries(wg_runtime PUBLIC wg_emulator wg_compile PRIVATE cuda_headers OpenMP::OpenMP_CXX)
target_compile_definitions(wg_runtime PRIVATE WG_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
# cuBLAS's products, and what runs for each access of a kernel.
split_hot_sources(wg_runtime runtime/device/matrix_product.cpp runtime/device/footprint.cpp
                  runtime/device/byte_ranges.cpp runtime/device/xorwow.cpp)
add_dependencies(wg_runtime warpglass_runtime)
