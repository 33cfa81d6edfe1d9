#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "image/encode/encoders.hpp"

namespace wg {
namespace {

std::string header(const char* magic, Extent size, const char* scale) {
  return std::string(magic) + "\n" + std::to_string(size.width) + " " +
         std::to_string(size.height) + "\n" + scale + "\n";
}

template <int Channels, class Convert>
void write_samples(AtomicFile& file, const Image& image, Convert convert) {
  constexpr std::size_t batch_pixels = 1 << 16;
  std::vector<std::uint8_t> samples(Channels * batch_pixels);
  const std::size_t pixels = image.size.area();
  for (std::size_t first = 0; first < pixels; first += batch_pixels) {
    const std::size_t count = std::min(batch_pixels, pixels - first);
    for (std::size_t i = 0; i < count; ++i) {
      convert(&image.rgba[4 * (first + i)], &samples[Channels * i]);
    }
    file.write(samples.data(), Channels * count);
  }
}

}  // namespace

void encode_ppm(AtomicFile& file, const Image& image) {
  file.write(header("P6", image.size, "255"));
  write_samples<3>(file, image,
                   [](const std::uint8_t* rgba, std::uint8_t* rgb) { std::copy_n(rgba, 3, rgb); });
}

void encode_pgm(AtomicFile& file, const Image& image) {
  file.write(header("P5", image.size, "255"));
  // In thousandths the weights sum to exactly one, so a gray stays itself.
  write_samples<1>(file, image, [](const std::uint8_t* rgba, std::uint8_t* gray) {
    *gray = (299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] + 500) / 1000;
  });
}

void encode_pfm(AtomicFile& file, Extent size, std::span<const float> top_down_values) {
  file.write(header("Pf", size, std::endian::native == std::endian::little ? "-1.0" : "1.0"));
  for (std::size_t y = size.height; y-- > 0;) {
    file.write(&top_down_values[y * size.width], size.width * sizeof(float));
  }
}

}  // namespace wg
