# The toolchain's headers go to lib/warpglass, in the build as when installed.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}
     ${CMAKE_CURRENT_LIST_DIR}/*.h ${CMAKE_CURRENT_LIST_DIR}/*.cuh)
foreach(header IN LISTS headers)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${header}
                 ${PROJECT_BINARY_DIR}/lib/warpglass/toolchain/${header} COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpglass/toolchain DESTINATION lib/warpglass)
