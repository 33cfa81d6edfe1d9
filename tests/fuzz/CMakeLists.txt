# A project of its own, built by scripts/fuzz: it needs clang, and only the parsers.
cmake_minimum_required(VERSION 3.25)
project(warpglass_fuzz LANGUAGES C CXX)

get_filename_component(root ../.. ABSOLUTE)
set(WARPGLASS_SANITIZE address,undefined,fuzzer-no-link)
include(${root}/cmake/compiler.cmake)
include(${root}/third_party/images.cmake)

set(sources file_error.cpp symbols.cpp linux/files.cpp linux/mapping.cpp linux/shared_pages.cpp
            linux/system.cpp linux/unique_fd.cpp)
list(TRANSFORM sources PREPEND ${root}/cuda/platform/)
add_library(platform STATIC ${sources})
set_target_properties(platform PROPERTIES UNITY_BUILD ON)
target_include_directories(platform PUBLIC ${root}/cuda)

file(GLOB decoders CONFIGURE_DEPENDS ${root}/app/image/decode/*.cpp)
add_library(decoders OBJECT ${decoders} ${root}/app/image/limits.cpp ${root}/app/image/load.cpp)
target_include_directories(decoders PUBLIC ${root}/app ${root}/cuda)
target_compile_definitions(decoders PUBLIC _GLIBCXX_ASSERTIONS)
target_link_libraries(decoders PUBLIC image_codecs platform)
target_precompile_headers(decoders PRIVATE <algorithm> <functional> <memory> <stop_token> <string>)

foreach(name pnm bmp containers)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE decoders)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

find_package(fmt REQUIRED)

# kernel_fuzzer(NAME PATTERN...): the harness NAME.cpp, with those sources of cuda/ as one unit.
function(kernel_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${root}/cuda/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(fuzz_${name} ${name}.cpp ${sources})
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD ON)
  target_include_directories(fuzz_${name} PRIVATE ${root}/cuda)
  target_compile_definitions(fuzz_${name} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_libraries(fuzz_${name} PRIVATE fmt::fmt platform)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

set(errors compile/kernel_error.cpp compile/source_file.cpp)
kernel_fuzzer(blanker compile/text/*.cpp compile/instances.cpp ${errors})
kernel_fuzzer(directives planning/directives.cpp planning/expression.cpp planning/line_values.cpp
              planning/kernel_file.cpp core/element.cpp compile/text/saved_text.cpp
              compile/text/lexeme.cpp ${errors})
kernel_fuzzer(ptx ptx/*.cpp emulator/*.cpp emulator/*/*.cpp core/contents.cpp core/element.cpp)
target_compile_options(fuzz_ptx PRIVATE -fwrapv -ffp-contract=off -fno-strict-aliasing)
