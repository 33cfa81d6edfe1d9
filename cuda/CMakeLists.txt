add_library(wg_kernel INTERFACE)
target_include_directories(wg_kernel INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

warpglass_library(emulator wg_kernel Boost::context OpenMP::OpenMP_CXX)
warpglass_library(gpu wg_kernel)
warpglass_library(analysis wg_emulator)
warpglass_library(filters wg_emulator)
# A filter's names are its own, and the emulator's dialect defines macros.
set_target_properties(wg_filters PROPERTIES UNITY_BUILD OFF)

# Each .cu file of a filter is compiled once for each Build (kernel/launch.hpp).
file(GLOB kernel_units CONFIGURE_DEPENDS filters/*/*.cu)
foreach(unit IN LISTS kernel_units)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${unit})
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(CONFIGURE OUTPUT ${wrapper}.cpp CONTENT "#include \"${name}\"  // NOLINT\n")
  target_sources(wg_filters PRIVATE ${wrapper}.cpp)
  if(WARPGLASS_HAS_CUDA)
    file(CONFIGURE OUTPUT ${wrapper}.stamped.cu CONTENT "#define WG_STAMPED\n#include \"${name}\"\n")
    target_sources(wg_filters PRIVATE ${unit} ${wrapper}.stamped.cu)
  endif()
endforeach()

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS filters/*.cuh)
list(FILTER kernel_files INCLUDE REGEX "/cuda/filters/.+/")
warpglass_embed(wg_filters kernel_files ${CMAKE_CURRENT_SOURCE_DIR}/filters ${kernel_files})

if(WARPGLASS_HAS_CUDA)
  target_compile_definitions(wg_kernel INTERFACE WG_HAS_CUDA)
  target_sources(wg_gpu PRIVATE gpu/probes.cu)
  target_link_libraries(wg_gpu PUBLIC CUDA::cudart_static)
endif()
