#pragma once

#include <span>

#include "image/image.hpp"
#include "platform/atomic_file.hpp"

namespace wg {

void encode_png(AtomicFile& file, const Image& image);
void encode_ppm(AtomicFile& file, const Image& image);
void encode_pgm(AtomicFile& file, const Image& image);
void encode_pfm(AtomicFile& file, Extent size, std::span<const float> top_down_values);

}  // namespace wg
