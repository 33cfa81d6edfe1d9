warpglass_test(emulator wg_planning)

add_test(NAME Forms.WithoutAvx2 COMMAND test_emulator --gtest_filter=Forms.*:*/Optimised
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Forms.WithoutAvx2 PROPERTIES ENVIRONMENT WARPGLASS_NO_AVX2=1 LABELS emulator)
