# How the library that programs link is made on Windows, and what else they link.
set(unused_stand_in "stand_in_[a-z]+")

target_sources(warpglass_runtime PRIVATE ${CMAKE_CURRENT_LIST_DIR}/clocks.def)
target_link_options(warpglass_runtime PRIVATE LINKER:--export-all-symbols)
target_link_libraries(warpglass_runtime PRIVATE stdc++exp)

# The manifest makes a program's arguments and file names UTF-8.
add_library(program_manifest OBJECT platform/windows/parts/manifest.rc)
install(FILES $<TARGET_OBJECTS:program_manifest> DESTINATION lib/warpglass/libraries
        RENAME manifest.obj)
if(WARPGLASS_LIBRARIES)
  install(DIRECTORY ${WARPGLASS_LIBRARIES}/for-programs/ DESTINATION lib/warpglass/libraries)
  install(FILES ${WARPGLASS_LIBRARIES}/bin/libomp.dll DESTINATION lib/warpglass)
endif()
