warpglass_test(estimates wg_filters)
