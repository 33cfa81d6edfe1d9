set(assets ${PROJECT_SOURCE_DIR}/assets)

include(image/image.cmake)
warpglass_library(scene wg_image wg_filters nlohmann_json::nlohmann_json)
warpglass_library(files wg_scene)
warpglass_library(engine wg_scene wg_gpu wg_observers Threads::Threads)
warpglass_library(trace wg_engine)
warpglass_library(course wg_trace wg_files wg_runtime)
file(GLOB lessons CONFIGURE_DEPENDS ${assets}/lessons/*.json)
warpglass_embed(wg_course lesson_files "" ${lessons})
file(GLOB exercises CONFIGURE_DEPENDS ${assets}/exercises/*.cu)
warpglass_embed(wg_course exercise_files "" ${exercises})
warpglass_library(measure wg_course)
warpglass_embed(wg_measure recording_files "" ${assets}/recorded.json)

warpglass_library(session wg_measure)

warpglass_library(display wg_session glad imgui)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
warpglass_embed(wg_display shader_files "" ${shaders})

warpglass_library(ui/widgets wg_course imgui)
warpglass_embed(wg_ui_widgets font_files "" ${WARPGLASS_FONTS})
warpglass_library(ui/editor wg_ui_widgets)
warpglass_library(ui/state wg_ui_editor wg_session)
warpglass_library(ui/panels wg_ui_state)
warpglass_library(ui/canvas wg_ui_panels)
warpglass_library(ui/shell wg_ui_canvas)

warpglass_library(window wg_ui_shell wg_display)
target_compile_definitions(wg_window PUBLIC WG_VERSION="${PROJECT_VERSION}")
warpglass_library(cli wg_window wg_runtime wg_toolchain CLI11::CLI11)

foreach(name scene files engine measure course session display ui_widgets ui_editor ui_state
             ui_panels ui_canvas ui_shell window cli)
  target_compile_options(wg_${name} PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION})
endforeach()

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE wg_cli)
if(WARPGLASS_SANITIZE MATCHES address)
  target_sources(warpglass PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/keep_libraries.cpp)
endif()
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
