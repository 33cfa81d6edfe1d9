# How the library that programs link is made on Linux.
set(unused_stand_in no_stand_in)

# libbacktrace comes with GCC.
execute_process(COMMAND gcc -print-file-name=libbacktrace.a
                OUTPUT_VARIABLE backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${backtrace}")
  find_library(backtrace_of_system libbacktrace.a REQUIRED)
  find_file(backtrace_header backtrace.h REQUIRED)
  set(backtrace ${backtrace_of_system})
else()
  get_filename_component(backtrace_header ${backtrace}/../include/backtrace.h ABSOLUTE)
endif()

target_compile_definitions(warpglass_runtime PRIVATE WG_BACKTRACE_HEADER="${backtrace_header}")
target_link_options(warpglass_runtime PRIVATE LINKER:--wrap=dl_iterate_phdr LINKER:-z,defs
                    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_libraries(warpglass_runtime PRIVATE ${backtrace} Threads::Threads rt ${CMAKE_DL_LIBS})
# With no soname, a program notes the library's whole path, and so finds it however it was linked.
set_target_properties(warpglass_runtime PROPERTIES NO_SONAME ON)
