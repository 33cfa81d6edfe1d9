# warpglass_runtime is the shared library that programs link. wg_runtime builds them with
# clang, and is their device.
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

file(GLOB sources CONFIGURE_DEPENDS runtime/library/*.cpp platform/program/*.cpp
     platform/program/${system}/*.cpp platform/${system}/unique_fd.cpp)
add_library(warpglass_runtime SHARED ${sources})
# Its definitions come second, and so give way to the real ones.
add_library(lacking_calls OBJECT ${generated}/lacking_files.cpp)
set_target_properties(lacking_calls PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON)
foreach(target warpglass_runtime lacking_calls)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
  # Programs are built without sanitizers, so the library that they load must be too.
  target_compile_options(${target} PRIVATE ${WARPGLASS_LEAST_OPTIMISATION} -g0 -fno-sanitize=all)
endforeach()
target_link_options(warpglass_runtime PRIVATE -fno-sanitize=all LINKER:--allow-multiple-definition)
target_link_libraries(warpglass_runtime PRIVATE $<TARGET_OBJECTS:lacking_calls> cuda_headers)
add_dependencies(warpglass_runtime lacking_calls)
set_target_properties(warpglass_runtime PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpglass
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpglass)
install(TARGETS warpglass_runtime LIBRARY DESTINATION lib/warpglass RUNTIME DESTINATION lib/warpglass)
include(platform/program/${system}/library.cmake)

file(GLOB sources CONFIGURE_DEPENDS compile/toolchain/*.cpp runtime/*.cpp runtime/device/*.cpp
     runtime/calls/*.cpp)
list(FILTER sources EXCLUDE REGEX "/${unused_stand_in}\\.cpp$")
add_library(wg_runtime STATIC ${sources} platform/program/link.cpp
            platform/program/${system}/connection.cpp)
target_include_directories(wg_runtime PRIVATE ${generated})
target_compile_options(wg_runtime PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
target_link_libraries(wg_runtime PUBLIC wg_emulator wg_compile PRIVATE cuda_headers OpenMP::OpenMP_CXX)
target_compile_definitions(wg_runtime PRIVATE WG_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
# cuBLAS's products, and what runs for each access of a kernel.
split_hot_sources(wg_runtime runtime/device/matrix_product.cpp runtime/device/footprint.cpp
                  runtime/device/byte_ranges.cpp runtime/device/xorwow.cpp)
add_dependencies(wg_runtime warpglass_runtime)
target_link_libraries(wg_runtime_hot PRIVATE cuda_headers)
