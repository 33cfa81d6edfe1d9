# Every executable gets the manifest, which makes its arguments and file names UTF-8.
enable_language(RC)
set(parts ${CMAKE_CURRENT_LIST_DIR}/parts)
target_sources(wg_platform INTERFACE
               $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${parts}/manifest.rc>)
# Each thread gets the stack that it has on Linux. Only the pages that are used cost anything.
target_link_options(wg_platform INTERFACE LINKER:--stack,8388608)
target_link_options(wg_platform INTERFACE LINKER:--wrap=__gthr_win32_create)  # see threads.cpp
target_link_libraries(wg_platform PUBLIC pthread)

# What only warpglass.exe itself has.
add_library(wg_desktop INTERFACE)
target_sources(wg_desktop INTERFACE ${parts}/discrete_gpu.cpp)
target_link_options(wg_desktop INTERFACE -mwindows)

add_executable(console_launcher ${parts}/console_launcher.cpp)
target_include_directories(console_launcher PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(console_launcher PROPERTIES OUTPUT_NAME warpglass SUFFIX .com
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS console_launcher DESTINATION bin)
