warpglass_test(steps wg_filters)
