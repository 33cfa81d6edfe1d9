# What the wheel holds. NVIDIA's own wheels supply NVRTC and CUDA's headers.
set(CMAKE_INSTALL_DOCDIR manual)
install(TARGETS warpglass DESTINATION bin)
set_target_properties(warpglass PROPERTIES INSTALL_RPATH $ORIGIN/../lib/warpglass/bundled)
include(${CMAKE_CURRENT_LIST_DIR}/install_manual.cmake)

# The clang of `warpglass[run]` lacks its headers for CUDA. These are of the same version.
set(clang_headers /usr/lib/llvm-19/lib/clang/19/include)
if(EXISTS ${clang_headers})
  file(GLOB wrappers ${clang_headers}/__clang_cuda_*.h)
  install(FILES ${wrappers} DESTINATION lib/warpglass/clang)
  install(DIRECTORY ${clang_headers}/cuda_wrappers DESTINATION lib/warpglass/clang)
  install_licence(clang /usr/share/doc/libclang-common-19-dev/copyright)
endif()

if(WIN32)
  # The zip file has this component too.
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME nvrtc)
  set(WARPGLASS_REDISTRIBUTABLE ON)
  include(${CMAKE_CURRENT_LIST_DIR}/install_nvrtc.cmake)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Unspecified)
endif()

# scripts/package builds against a folder of libraries, of which the wheel takes those that it needs.
if(WARPGLASS_LIBRARIES)
  install(DIRECTORY ${WARPGLASS_LIBRARIES}/licences DESTINATION ${CMAKE_INSTALL_DOCDIR})
  set(programs $<TARGET_FILE:warpglass>)
  if(WIN32)
    set(platform windows+pe)
    set(destination bin)
  else()
    set(platform linux+elf)
    set(destination lib/warpglass/bundled)
    list(APPEND programs $<TARGET_FILE:wg_supervisor>)
  endif()
  install(CODE "
    set(programs \"${programs}\")
    set(libraries \"${WARPGLASS_LIBRARIES}\")
    set(destination ${destination})
    set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM ${platform})
    set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
    set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND \"${CMAKE_OBJDUMP}\")")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/bundle_libraries.cmake)
endif()
