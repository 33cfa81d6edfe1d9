warpglass_test(check wg_filters)

add_test(NAME Shortcuts.WithoutAvx2 COMMAND test_check --gtest_filter=Shortcuts.ChangeNoResult*
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Shortcuts.WithoutAvx2 PROPERTIES ENVIRONMENT WARPGLASS_NO_AVX2=1 LABELS check)
