# Subfolders are left out, because they are built into other targets.
file(GLOB platform_sources CONFIGURE_DEPENDS platform/*.cpp)
add_library(wg_platform STATIC ${platform_sources})
set_target_properties(wg_platform PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(wg_platform PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wg_platform PUBLIC fmt::fmt Threads::Threads)
