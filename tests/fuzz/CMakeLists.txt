# A project of its own, built by scripts/fuzz: it needs clang, and only the decoders.
cmake_minimum_required(VERSION 3.25)
project(warpglass_fuzz LANGUAGES CXX)

get_filename_component(root ../.. ABSOLUTE)
set(WARPGLASS_SANITIZE address,undefined,fuzzer-no-link)
include(${root}/cmake/compiler.cmake)
include(${root}/third_party/images.cmake)

file(GLOB decoders CONFIGURE_DEPENDS ${root}/app/image/decode/*.cpp)
add_library(decoders OBJECT ${decoders} ${root}/app/image/file_error.cpp
            ${root}/app/image/limits.cpp ${root}/app/image/load.cpp)
target_include_directories(decoders PUBLIC ${root}/app ${root}/cuda)
target_compile_definitions(decoders PUBLIC _GLIBCXX_ASSERTIONS)
target_link_libraries(decoders PUBLIC PkgConfig::ImageCodecs)
target_precompile_headers(decoders PRIVATE <algorithm> <functional> <memory> <stop_token> <string>)

foreach(name pnm bmp containers)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE decoders)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
