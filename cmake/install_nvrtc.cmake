# Installs what compiles users' code in lib/warpglass, where the program looks: the build's NVRTC,
# CUDA's headers and libdevice.
set(destination lib/warpglass)
get_filename_component(library_folder ${WARPGLASS_NVRTC} DIRECTORY)
string(REGEX MATCH "[0-9]+$" major ${WARPGLASS_NVRTC})
file(GLOB builtins ${library_folder}/libnvrtc-builtins.so.${major}.?
     ${library_folder}/nvrtc-builtins64_*.dll)
foreach(library ${WARPGLASS_NVRTC} ${builtins})
  get_filename_component(name ${library} NAME)
  file(REAL_PATH ${library} library)
  install(FILES ${library} DESTINATION ${destination}/lib RENAME ${name})
endforeach()

# third_party/NOTICES.md says which of them NVIDIA's licence lets one pass on.
set(patterns cuda_fp16.h* cccl cuda nv cub thrust)
if(NOT WARPGLASS_REDISTRIBUTABLE)
  list(APPEND patterns cooperative_groups* crt mma.h cuda_bf16.h* cuda_fp[468].h* cuda_pipeline*.h
       cuda_awbarrier*.h cuComplex.h math_constants.h curand*.h *_types.h vector_functions.h*
       cuda.h cuda_runtime*.h cuda_device_runtime_api.h cuda_stdint.h channel_descriptor.h
       driver_functions.h device_*.h* sm_*.h* host_*.h texture_*.h surface_*.h *_functions.h
       cuda_occupancy.h cuda_gl_interop.h cublas.h cublas_api.h cublas_v2.h nvtx3)
endif()
list(TRANSFORM patterns PREPEND ${WARPGLASS_CUDA_HEADERS}/)
file(GLOB headers ${patterns})
list(REMOVE_DUPLICATES headers)
foreach(header IN LISTS headers)
  if(IS_DIRECTORY ${header})
    install(DIRECTORY ${header} DESTINATION ${destination}/include PATTERN *.py EXCLUDE)
  else()
    install(FILES ${header} DESTINATION ${destination}/include)
  endif()
endforeach()

set(home ${WARPGLASS_CUDA_FOLDER})
file(GLOB libdevices ${home}/nvvm/libdevice/libdevice.10.bc
     ${home}/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc)
foreach(libdevice IN LISTS libdevices)
  file(REAL_PATH ${libdevice} libdevice)
  install(FILES ${libdevice} DESTINATION ${destination}/nvvm/libdevice)
endforeach()

file(GLOB licences ${home}/EULA.txt ${home}/License.txt ${home}/share/doc/libnvrtc${major}/copyright
     ${home}/dist-info/nvidia_cuda_nvrtc*/*icense*.txt ${home}/dist-info/nvidia_cuda_nvrtc*/*/License.txt
     /usr/share/doc/cuda-nvrtc-${major}-*/copyright)
if(licences)
  list(GET licences 0 licence)
  install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME nvidia-cuda)
else()
  install(CODE "message(WARNING \"${home} has no text of NVIDIA's licence to install\")")
endif()
