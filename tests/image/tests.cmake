warpglass_test(image wg_image)
target_compile_definitions(test_image PRIVATE WARPGLASS_SANITIZED=$<BOOL:${WARPGLASS_SANITIZE}>)
