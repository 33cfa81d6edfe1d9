add_library(wg_kernel INTERFACE)
target_include_directories(wg_kernel INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
