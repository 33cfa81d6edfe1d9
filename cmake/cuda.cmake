# Finds NVRTC and CUDA's headers, and chooses the GPUs to build for. No nvcc is needed.
if(SKBUILD AND NOT WARPGLASS_CUDA_HOME)
  # A wheel is built with the version of CUDA that it depends on, whatever this machine has.
  set(WARPGLASS_CUDA_HOME ${PROJECT_BINARY_DIR}/fetched-cuda)
  if(NOT EXISTS ${WARPGLASS_CUDA_HOME})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-cuda ${WARPGLASS_CUDA_HOME})
  endif()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/find_nvrtc.cmake)
if(NOT WARPGLASS_NVRTC)
  message(FATAL_ERROR "warpglass needs NVRTC, CUDA's compiler library, 12.1 or newer. Run "
    "scripts/fetch-cuda, or install the CUDA Toolkit. -DWARPGLASS_CUDA_HOME=FOLDER names one.")
endif()
get_filename_component(WARPGLASS_CUDA_FOLDER ${WARPGLASS_CUDA_HEADERS} DIRECTORY)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${WARPGLASS_CUDA_HEADERS})

# Whether the gpu engine is built.
set(WARPGLASS_HAS_CUDA ${WARPGLASS_CUDA})
if(WARPGLASS_HAS_CUDA)
  add_compile_definitions(WG_HAS_CUDA)
endif()

# The emulator's architecture is always among them.
set(WARPGLASS_ARCHS 90)
set(wanted ${CMAKE_CUDA_ARCHITECTURES})
if(NOT wanted OR wanted STREQUAL "native")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE local_gpus RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" wanted "${local_gpus}")
  string(REPLACE "." "" wanted "${wanted}")
  if(failed OR NOT wanted)
    set(wanted 75 80)  # sm_80 code also runs on sm_86 and sm_89; later cards compile the PTX of 90
  endif()
elseif(wanted MATCHES "^all(-major)?$")
  set(wanted 75 80 100 120)
endif()
foreach(arch IN LISTS wanted)
  if(NOT arch MATCHES "^([0-9]+)[af]?(-real|-virtual)?$")
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES has ${arch}; it takes a list such as 75;80;90")
  elseif(CMAKE_MATCH_1 LESS 75)
    message(STATUS "sm_${CMAKE_MATCH_1} is too old for the gpu engine, so it will use the emulator")
  elseif(WARPGLASS_HAS_CUDA)
    list(APPEND WARPGLASS_ARCHS ${CMAKE_MATCH_1})
  endif()
endforeach()
list(REMOVE_DUPLICATES WARPGLASS_ARCHS)
message(STATUS "NVRTC: ${WARPGLASS_NVRTC}, building for: ${WARPGLASS_ARCHS}")

# Every build shares the user's cache of compiled kernels, or with no home, one in the checkout.
set(WARPGLASS_CACHE_SETTING "")
execute_process(COMMAND test -w "$ENV{HOME}" RESULT_VARIABLE no_home)
if(no_home AND NOT DEFINED ENV{XDG_CACHE_HOME})
  set(WARPGLASS_CACHE_SETTING XDG_CACHE_HOME=${PROJECT_SOURCE_DIR}/build-cache)
endif()
