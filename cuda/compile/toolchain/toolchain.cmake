# wg_toolchain builds whole programs with clang. Its headers go to lib/warpglass, as when installed.
file(GLOB sources CONFIGURE_DEPENDS compile/toolchain/*.cpp)
add_library(wg_toolchain STATIC ${sources})
target_link_libraries(wg_toolchain PUBLIC wg_compile PRIVATE cuda_headers)
target_compile_options(wg_toolchain PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION})
target_compile_definitions(wg_toolchain PRIVATE
  WG_CUDA_HEADERS_OF_BUILD="${WARPGLASS_CUDA_HEADERS}"
  WG_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}
     ${CMAKE_CURRENT_LIST_DIR}/*.h ${CMAKE_CURRENT_LIST_DIR}/*.cuh)
foreach(header IN LISTS headers)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${header}
                 ${PROJECT_BINARY_DIR}/lib/warpglass/toolchain/${header} COPYONLY)
endforeach()
