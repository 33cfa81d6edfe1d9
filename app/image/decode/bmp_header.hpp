#pragma once

#include <array>

#include "image/decode/source.hpp"

namespace wg {

struct BmpHeader {
  Extent size;
  bool top_down = false;
  bool run_length = false;
  int bits = 0;
  /// Red, green, blue and alpha, at 16 and 32 bits.
  std::array<std::uint32_t, 4> masks{};
  /// Opaque black past the file's own entries.
  std::array<Texel, 256> palette{};
};

/// Reads any version of the header, and leaves the source at the first pixel.
BmpHeader read_bmp_header(Source& source);

/// Decodes RLE4 and RLE8.
Image read_bmp_runs(Source& source, const BmpHeader& header);

}  // namespace wg
