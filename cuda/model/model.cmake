warpglass_library(model wg_core)
set_source_files_properties(model/card_file.cpp PROPERTIES
  COMPILE_OPTIONS "${WARPGLASS_LIGHT_OPTIMISATION}" SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB card_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/cards/*.json)
warpglass_embed(wg_model card_files "" ${card_files})
