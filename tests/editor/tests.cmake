warpglass_test(editor wg_ui)
