#include "image/limits.hpp"

#include <algorithm>
#include <string>

#include "platform/file_error.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

constexpr std::uint64_t bytes_per_pixel = 16;

}  // namespace

void check_size(std::int64_t width, std::int64_t height, const ImageLimits& limits) {
  const std::string size = std::to_string(width) + "x" + std::to_string(height);
  if (width < 1 || height < 1) throw FileError("the picture is empty (" + size + " pixels)");
  const auto too_large = [&](std::int64_t limit, const char* unit) {
    return FileError("the picture is too large (" + size + ", and the limit is " +
                     std::to_string(limit) + unit + "); scale it down");
  };
  if (std::max(width, height) > limits.max_side) throw too_large(limits.max_side, " pixels a side");
  if (width * height > limits.max_pixels) throw too_large(limits.max_pixels, " pixels in all");
}

ImageLimits machine_limits() {
  const std::uint64_t bytes = usable_memory_bytes();
  ImageLimits limits;
  limits.max_pixels = std::min<std::int64_t>(limits.max_pixels, bytes / bytes_per_pixel);
  return limits;
}

}  // namespace wg
