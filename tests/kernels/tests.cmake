warpglass_test(kernels wg_filters)
