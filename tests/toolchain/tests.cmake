warpglass_test(toolchain wg_toolchain wg_ptx)
