# warpglass_library(NAME [DEPENDENCY...] [FOLDERS FOLDER...]): every .cpp in the folder NAME, or in
# those folders, becomes the library wg_NAME. Most of a build's time goes on reading the same headers
# again, so a few large libraries build much sooner than many small ones.
function(warpglass_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" FOLDERS)
  if(NOT given_FOLDERS)
    set(given_FOLDERS ${name})
  endif()
  list(TRANSFORM given_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${given_FOLDERS})
  if(NOT WARPGLASS_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/cuda_[a-z_]+\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "/no_cuda\\.cpp$")
  endif()
  add_library(wg_${name} STATIC ${sources})
  target_include_directories(wg_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(wg_${name} PUBLIC ${given_UNPARSED_ARGUMENTS})
endfunction()

# split_hot_sources(TARGET PATTERN...): those of its sources become TARGET_hot, which has the same
# options and is optimised in full. Files with options of their own could not be compiled as one.
function(split_hot_sources target)
  file(GLOB hot CONFIGURE_DEPENDS ${ARGN})
  get_target_property(sources ${target} SOURCES)
  list(REMOVE_ITEM sources ${hot})
  add_library(${target}_hot OBJECT ${hot})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_target_properties(${target}_hot PROPERTIES ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  target_compile_options(${target}_hot PRIVATE ${WARPGLASS_FULL_OPTIMISATION})
  set_target_properties(${target} PROPERTIES SOURCES "${sources};$<TARGET_OBJECTS:${target}_hot>")
endfunction()

# warpglass_embed(TARGET FUNCTION BASE FILE...): links the files into TARGET, and defines
# `std::span<const EmbeddedFile> wg::FUNCTION()`, which names each by its path below BASE
# (by its file name where BASE is "").
function(warpglass_embed target function base)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(path IN LISTS ARGN)
    if(base)
      file(RELATIVE_PATH name ${base} ${path})
    else()
      get_filename_component(name ${path} NAME)
    endif()
    # The hash makes the source change with the file, which compiler caches cannot see otherwise.
    file(SHA1 ${path} hash)
    set(symbol wg_${function}_${index})
    string(APPEND blobs
      "asm(WG_CONSTANTS_BEGIN \"${symbol}: .incbin \\\"${path}\\\"\\n"
      "${symbol}_end: .ascii \\\"\\\\0${hash}\\\"\" WG_CONSTANTS_END);\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
"#include \"core/embedded_file.hpp\"
#include \"platform/constant_section.hpp\"
@blobs@
namespace wg {
std::span<const EmbeddedFile> @function@() {
  static const EmbeddedFile files[] = {
@rows@  };
  return files;
}
}
")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
