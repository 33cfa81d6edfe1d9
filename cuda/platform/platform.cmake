# The files here serve every system, and those in linux/ and windows/ are twins.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB platform_sources CONFIGURE_DEPENDS platform/*.cpp platform/${system}/*.cpp)
add_library(wg_platform STATIC ${platform_sources})
set_target_properties(wg_platform PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(wg_platform PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wg_platform PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(wg_platform PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
include(platform/${system}/${system}.cmake)
