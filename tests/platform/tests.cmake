warpglass_test(platform wg_platform)

# The program that the tests confine. A sanitizer's runtime would need more than it is allowed.
add_executable(platform_subject platform/subject/subject.cpp)
target_compile_options(platform_subject PRIVATE -O1 -fno-sanitize=all)
target_link_options(platform_subject PRIVATE -fno-sanitize=all)
target_link_libraries(platform_subject PRIVATE Threads::Threads OpenMP::OpenMP_CXX)
add_dependencies(test_platform platform_subject)
target_compile_definitions(test_platform PRIVATE WG_SUBJECT="$<TARGET_FILE:platform_subject>")
