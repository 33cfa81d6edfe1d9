warpglass_library(filters wg_planning OpenMP::OpenMP_CXX)

# A folder's filter.cpp defines `Filter NAME_filter()`, so a new filter needs no line elsewhere.
file(GLOB described CONFIGURE_DEPENDS filters/*/filter.cpp)
# The file-local names of these differ, so they build sooner. Any other filter's names are its own.
set(compiled_as_one average blur circles grayscale histogram log matmul matrix-add original
                    reduction scan transpose)
set(declarations "")
set(calls "")
foreach(path IN LISTS described)
  get_filename_component(folder ${path} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  string(MAKE_C_IDENTIFIER ${name}_filter function)
  string(APPEND declarations "Filter ${function}();\n")
  string(APPEND calls "${function}(), ")
  if(name IN_LIST compiled_as_one)
    set(name common)
  endif()
  file(GLOB own_sources ${folder}/*.cpp)
  set_source_files_properties(${own_sources} PROPERTIES UNITY_GROUP ${name})
endforeach()
file(CONFIGURE OUTPUT filter_list.cpp CONTENT "#include \"filters/filter.hpp\"
namespace wg {
// NOLINTBEGIN(readability-redundant-declaration)
${declarations}// NOLINTEND(readability-redundant-declaration)
std::vector<Filter> filters_with_host_logic() { return {${calls}}; }
}
")
target_sources(wg_filters PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/filter_list.cpp)

file(GLOB common_sources filters/*.cpp)
set_source_files_properties(${common_sources} ${CMAKE_CURRENT_BINARY_DIR}/filter_list.cpp
                            PROPERTIES UNITY_GROUP common)
set_target_properties(wg_filters PROPERTIES UNITY_BUILD_MODE GROUP)
