warpglass_test(scene wg_session)
