#pragma once

#include "image/decode/source.hpp"

namespace wg {

/// Has stb_image decode `header`, followed by the next `count` bytes of the source. stb_image
/// makes up missing data and allocates whatever a header claims, so the caller checks both first.
Image decode_with_stb(Source& source, Bytes header, std::int64_t count, const char* format);

/// Many BMP and TGA writers leave the alpha byte at zero, and mean nothing by it.
void make_opaque_if_invisible(Image& image);

}  // namespace wg
