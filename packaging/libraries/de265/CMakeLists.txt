# The decoder alone of libde265, from the folder SOURCE.
cmake_minimum_required(VERSION 3.25)
project(de265 C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Threads REQUIRED)

file(GLOB sources ${SOURCE}/libde265/*.cc)
list(FILTER sources EXCLUDE REGEX "/(en265|configparam|image-io|quality)\\.cc$")
if(WIN32)
  file(GLOB conditions ${SOURCE}/extra/win32cond.c)
endif()
add_library(de265 SHARED ${sources} ${conditions})
set_target_properties(de265 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${SOURCE}/libde265/motion.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(de265 PRIVATE ${SOURCE} ${SOURCE}/libde265)
target_compile_definitions(de265 PRIVATE LIBDE265_EXPORTS HAVE_MALLOC_H
                           $<$<PLATFORM_ID:Linux>:HAVE_POSIX_MEMALIGN>)
target_link_libraries(de265 PRIVATE Threads::Threads)

file(CONFIGURE OUTPUT libde265.pc CONTENT
     "Name: libde265\nDescription: An HEVC decoder\nVersion: 1\nLibs: -lde265\n")
install(FILES ${PROJECT_BINARY_DIR}/libde265.pc DESTINATION lib/pkgconfig)
install(TARGETS de265)
install(FILES ${SOURCE}/libde265/de265.h ${SOURCE}/libde265/de265-version.h
        DESTINATION include/libde265)
