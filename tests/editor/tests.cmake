warpglass_test(editor wg_ui_editor)
