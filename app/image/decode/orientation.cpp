#include "image/decode/orientation.hpp"

#include "image/decode/faults.hpp"
#include "image/pixels.hpp"

namespace wg {

using namespace std::string_view_literals;

Orientation orientation_from(std::uint32_t number) {
  return number >= 1 && number <= 8 ? static_cast<Orientation>(number) : Orientation::upright;
}

Orientation exif_orientation(Bytes exif) {
  constexpr std::uint32_t orientation_tag = 0x112, long_type = 4;
  constexpr std::size_t entry_bytes = 12;
  if (has_text(exif, 0, "Exif\0\0"sv)) exif = exif.subspan(6);
  const bool big = has_text(exif, 0, "MM\0*"sv);
  if (!big && !has_text(exif, 0, "II*\0"sv)) return Orientation::upright;
  const auto number = [&](std::size_t at, int width) { return number_at(exif, at, width, big); };

  // Only the first directory counts: the next one describes the thumbnail.
  const std::size_t directory = number(4, 4);
  const std::size_t end = std::min(directory + 2 + entry_bytes * number(directory, 2), exif.size());
  for (std::size_t entry = directory + 2; entry + entry_bytes <= end; entry += entry_bytes) {
    if (number(entry, 2) != orientation_tag) continue;
    return orientation_from(number(entry + 8, number(entry + 2, 2) == long_type ? 4 : 2));
  }
  return Orientation::upright;
}

Image stand_upright(Image stored, Orientation orientation, const std::stop_token& stop) {
  using enum Orientation;
  if (orientation == upright) return stored;
  const bool from_right = orientation == mirror || orientation == turn_half ||
                          orientation == transverse || orientation == turn_left;
  const bool from_bottom = orientation == turn_half || orientation == flip ||
                           orientation == turn_right || orientation == transverse;
  const auto [width, height] = stored.size;
  const std::uint8_t* origin =
      row_of(stored, from_bottom ? height - 1 : 0) + (from_right ? 4 * (width - 1) : 0);
  std::ptrdiff_t step_x = from_right ? -4 : 4;
  std::ptrdiff_t step_y = std::ptrdiff_t{from_bottom ? -4 : 4} * width;
  Extent size = stored.size;
  if (orientation >= transpose) {
    std::swap(step_x, step_y);
    std::swap(size.width, size.height);
  }

  // Tile by tile, so that reading down a column stays in the cache.
  constexpr int tile = 32;
  Image image = blank_image(size);
  for (int top = 0; top < size.height; top += tile) {
    throw_if_stopped(stop);
    for (int left = 0; left < size.width; left += tile) {
      const int right = std::min(left + tile, size.width);
      for (int y = top; y < std::min(top + tile, size.height); ++y) {
        std::uint8_t* row = row_of(image, y);
        for (int x = left; x < right; ++x) {
          std::memcpy(row + 4 * x, origin + (x * step_x + y * step_y), 4);
        }
      }
    }
  }
  return image;
}

}  // namespace wg
