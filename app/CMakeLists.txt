set(assets ${PROJECT_SOURCE_DIR}/assets)

include(image/image.cmake)

warpglass_library(session wg_image wg_filters wg_runtime
                  FOLDERS scene files engine trace course measure session)
file(GLOB lessons CONFIGURE_DEPENDS ${assets}/lessons/*.json)
warpglass_embed(wg_session lesson_files "" ${lessons})
file(GLOB programs CONFIGURE_DEPENDS ${assets}/lessons/programs/*.cu)
warpglass_embed(wg_session lesson_programs "" ${programs})
file(GLOB exercises CONFIGURE_DEPENDS ${assets}/exercises/*.cu)
warpglass_embed(wg_session exercise_files "" ${exercises})
warpglass_embed(wg_session recording_files "" ${assets}/recorded.json)
# The loops over a picture's elements and a kernel's accesses.
split_hot_sources(wg_session trace/*comparison.cpp trace/exact_sums.cpp trace/overlay_map.cpp
                  trace/result_difference.cpp trace/writer_search.cpp)

warpglass_library(ui wg_session imgui)
warpglass_embed(wg_ui font_files "" ${WARPGLASS_FONTS})

warpglass_library(cli wg_ui glad FOLDERS display window cli)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
warpglass_embed(wg_cli shader_files "" ${shaders})
target_compile_definitions(wg_cli PUBLIC WG_VERSION="${PROJECT_VERSION}")

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE wg_cli $<TARGET_NAME_IF_EXISTS:wg_desktop>)
foreach(target wg_session wg_ui wg_cli warpglass)
  target_compile_options(${target} PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
endforeach()
if(WARPGLASS_SANITIZE MATCHES address)
  target_sources(warpglass PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/keep_libraries.cpp)
endif()
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
