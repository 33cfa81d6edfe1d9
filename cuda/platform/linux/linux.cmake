# The supervisor starts with every program, and starts sooner with no C++ library to load.
pkg_check_modules(Seccomp REQUIRED IMPORTED_TARGET libseccomp>=2.5)
file(GLOB supervisor_sources CONFIGURE_DEPENDS platform/supervisor/*.cpp)
add_executable(wg_supervisor ${supervisor_sources} platform/linux/supervisor_link.cpp
               platform/linux/folders.cpp platform/linux/unique_fd.cpp)
set_target_properties(wg_supervisor PROPERTIES OUTPUT_NAME wg-supervisor
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpglass
                      INSTALL_RPATH $ORIGIN/bundled)
target_include_directories(wg_supervisor PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(wg_supervisor PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
target_link_libraries(wg_supervisor PRIVATE PkgConfig::Seccomp)
if(NOT WARPGLASS_SANITIZE)
  target_link_options(wg_supervisor PRIVATE -static-libstdc++ -static-libgcc)
endif()
add_dependencies(wg_platform wg_supervisor)
install(TARGETS wg_supervisor DESTINATION lib/warpglass)
