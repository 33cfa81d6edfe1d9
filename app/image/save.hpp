#pragma once

#include <span>
#include <string>

#include "image/image.hpp"
#include "platform/file_error.hpp"

namespace wg {

/// Writes .png (with alpha), .ppm or .pgm (bt601 luminance), as the extension says.
/// Throws FileError, and then leaves any older file as it was.
void save_image(const std::string& path, const Image& image);

/// What a .png file would hold. Throws FileError.
std::string png_bytes(const Image& image);

/// Writes one float a pixel as a portable float map.
void save_pfm(const std::string& path, Extent size, std::span<const float> top_down_values);

}  // namespace wg
