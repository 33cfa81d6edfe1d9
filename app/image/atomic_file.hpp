#pragma once

#include <string>
#include <string_view>

#include "image/error.hpp"

namespace wg {

/// Replaces the file whole, or throws ImageError and leaves it as it was.
void write_file_atomically(const std::string& path, std::string_view bytes);

}  // namespace wg
