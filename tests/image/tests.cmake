warpglass_test(image wg_image)
string(COMPARE NOTEQUAL "${WARPGLASS_SANITIZE}" "" sanitized)
target_compile_definitions(test_image PRIVATE WARPGLASS_SANITIZED=${sanitized})
