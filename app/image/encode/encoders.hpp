#pragma once

#include <span>

#include "image/atomic_file.hpp"
#include "image/image.hpp"

namespace wg {

void encode_png(AtomicFile& file, const Image& image);
void encode_ppm(AtomicFile& file, const Image& image);
void encode_pgm(AtomicFile& file, const Image& image);
void encode_pfm(AtomicFile& file, Extent size, std::span<const float> top_down_values);

}  // namespace wg
