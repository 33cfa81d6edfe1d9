warpglass_test(toolchain wg_runtime)
