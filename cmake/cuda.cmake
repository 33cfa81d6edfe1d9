# Finds a CUDA toolkit and chooses the GPUs to build for. Sets WARPGLASS_HAS_CUDA.
set(WARPGLASS_HAS_CUDA OFF)
if(WARPGLASS_CUDA)
  find_program(WARPGLASS_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
               PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER)
    set(WARPGLASS_NVCC ${CMAKE_CUDA_COMPILER})
  endif()
endif()

if(WARPGLASS_CUDA AND WARPGLASS_NVCC)
  execute_process(COMMAND ${WARPGLASS_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
  string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" _ "${nvcc_banner}")
  # 12.1 brought kernel arguments past 4 KiB, which the constant weights need.
  if(CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.1)
    set(WARPGLASS_HAS_CUDA ON)
  else()
    message(WARNING "${WARPGLASS_NVCC} is CUDA ${CMAKE_MATCH_1}; the gpu engine needs 12.1 or newer")
  endif()
endif()

if(NOT WARPGLASS_HAS_CUDA)
  message(NOTICE "No CUDA toolkit in use: building the cpu and emulator engines only")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE local_gpus RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" local_gpus "${local_gpus}")
  string(REPLACE "." "" local_gpus "${local_gpus}")
  execute_process(COMMAND ${WARPGLASS_NVCC} --list-gpu-code OUTPUT_VARIABLE known_gpus)
  set(architectures)
  foreach(gpu IN LISTS local_gpus)
    if(NOT failed AND known_gpus MATCHES "sm_${gpu}\n")
      list(APPEND architectures ${gpu})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    # sm_80 code also runs on sm_86 and sm_89; later cards compile the PTX of 90.
    set(architectures 75-real 80-real 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPUs to build for")
endif()

set(CMAKE_CUDA_COMPILER ${WARPGLASS_NVCC})
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # so that the program starts with no driver
# CMake 3.25.0 and 3.25.1 do not know nvcc's C++20 flag.
string(APPEND CMAKE_CUDA_FLAGS " -std=c++20 --expt-relaxed-constexpr")
set(CMAKE_CUDA_STANDARD_DEFAULT "")
if(WARPGLASS_WERROR)
  string(APPEND CMAKE_CUDA_FLAGS " --Werror all-warnings")
endif()
message(STATUS "CUDA ${CUDAToolkit_VERSION}, building for: ${CMAKE_CUDA_ARCHITECTURES}")
