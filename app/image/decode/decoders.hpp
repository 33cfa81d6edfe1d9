// A new format is one file in this folder, declared here and listed in recognise.cpp.
// tests/image/make-data writes the sample files.
#pragma once

#include "image/decode/orientation.hpp"
#include "image/decode/source.hpp"

namespace wg {

/// Pixels in the order of the file, and how to stand them upright.
struct StoredImage {
  Image image;
  Orientation orientation = Orientation::upright;
  std::string remark{};  ///< on what was made of faulty data
};

/// Starts at the file's first byte, and checks the size before it allocates any pixels.
using Decoder = StoredImage (*)(Source&);

StoredImage decode_bmp(Source& source);
StoredImage decode_gif(Source& source);
StoredImage decode_heif(Source& source);
StoredImage decode_jpeg(Source& source);
StoredImage decode_pfm(Source& source);
StoredImage decode_png(Source& source);
StoredImage decode_pnm(Source& source);
StoredImage decode_tga(Source& source);
StoredImage decode_tiff(Source& source);
StoredImage decode_webp(Source& source);

/// These formats have a signature that is too short to trust, or none.
bool looks_like_bmp(Bytes start);
bool looks_like_heif(Bytes start);
bool looks_like_pfm(Bytes start);
bool looks_like_pnm(Bytes start);
bool looks_like_tga(Bytes start);

}  // namespace wg
