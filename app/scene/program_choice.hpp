// What a scene needs to hold a whole program.
#pragma once

#include "scene/scene.hpp"

namespace wg {

/// Whether its name is that of a .cu, C++ or C file.
bool is_source_path(const std::string& path);

/// Why a source is taken for a kernel file: "it has no main()". Empty where it is a whole program.
std::string why_no_program(const std::string& text);

/// Splits at blanks, as a shell does, and heeds quotes and backslashes. It expands nothing.
std::vector<std::string> shell_words(const std::string& text);

/// The types that an allocation can be shown as.
const std::vector<ElementType>& element_types();

}  // namespace wg
