if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_library(test_main OBJECT support/main.cpp)
target_compile_options(test_main PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
target_link_libraries(test_main PUBLIC GTest::gmock GTest::gtest wg_planning)

# warpglass_test(NAME DEPENDENCY...): the GoogleTest program test_NAME, from the folder NAME.
function(warpglass_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.cpp)
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(test_${name} PRIVATE ${WARPGLASS_LEAST_OPTIMISATION})
  target_link_libraries(test_${name} PRIVATE test_main ${ARGN})
  gtest_discover_tests(test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                       DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name}
                       ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */tests.cmake)
if(WIN32)
  # These are of whole programs, and of a stand-in for Linux's driver.
  list(FILTER suites EXCLUDE REGEX "/(platform|toolchain|driver)/tests\\.cmake$")
endif()
foreach(suite IN LISTS suites)
  include(${suite})
endforeach()
