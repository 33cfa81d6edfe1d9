warpglass_library(image wg_core)
target_link_libraries(wg_image PRIVATE image_codecs OpenMP::OpenMP_CXX)
