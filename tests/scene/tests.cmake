warpglass_test(scene wg_course)
