# warpglass_library(NAME [DEPENDENCY...]): every .cpp in the folder NAME becomes the library wg_NAME.
# The folder ui/state becomes wg_ui_state.
function(warpglass_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT WARPGLASS_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/cuda_[a-z_]+\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "/no_cuda\\.cpp$")
  endif()
  string(REPLACE / _ name ${name})
  add_library(wg_${name} STATIC ${sources})
  target_include_directories(wg_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(wg_${name} PUBLIC ${ARGN})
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
      "asm(\".pushsection .rodata\\n${symbol}: .incbin \\\"${path}\\\"\\n"
      "${symbol}_end: .ascii \\\"\\\\0${hash}\\\"\\n.popsection\");\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
"#include \"core/embedded_file.hpp\"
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
