warpglass_test(gpu wg_planning)
