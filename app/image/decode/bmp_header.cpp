#include "image/decode/bmp_header.hpp"

#include <bit>
#include <cstdlib>

#include "image/decode/decoders.hpp"

namespace wg {
namespace {

constexpr int file_header_bytes = 14;
constexpr std::uint32_t os2_info_bytes = 12;

enum Compression : std::uint32_t { plain, rle8, rle4, bit_fields, jpeg, png, alpha_bit_fields };

bool is_one_of(std::uint32_t value, std::initializer_list<std::uint32_t> choices) {
  return std::ranges::find(choices, value) != choices.end();
}

bool is_valid(std::uint32_t compression, int bits) {
  switch (compression) {
    case plain:
      return is_one_of(bits, {1, 4, 8, 16, 24, 32});
    case rle8:
      return bits == 8;
    case rle4:
      return bits == 4;
    case bit_fields:
    case alpha_bit_fields:
      return bits == 16 || bits == 32;
    default:
      return false;
  }
}

/// The masks start 40 bytes into the header, whether they are part of it or follow it.
std::array<std::uint32_t, 4> read_masks(Source& source, int count) {
  source.seek(file_header_bytes + 40);
  const std::vector<std::uint8_t> bytes = source.read(4 * count);
  std::array<std::uint32_t, 4> masks{};
  for (int channel = 0; channel < count; ++channel) {
    std::uint32_t mask = little_endian(bytes, 4 * channel, 4);
    while (std::popcount(mask) > 8) mask &= mask - 1;  // only the top eight bits are shown
    masks[channel] = mask;
  }
  return masks;
}

void read_palette(Source& source, std::int64_t end, int entry_bytes, BmpHeader& header) {
  const std::int64_t entries =
      std::min<std::int64_t>(1 << header.bits, (end - source.position()) / entry_bytes);
  if (entries < 1) throw damaged("BMP", "it has no palette");
  header.palette.fill(opaque(0, 0, 0));
  for (int i = 0; i < entries; ++i) {
    const std::vector<std::uint8_t> bgr = source.read(entry_bytes);
    header.palette[i] = opaque(bgr[2], bgr[1], bgr[0]);
  }
}

}  // namespace

bool looks_like_bmp(Bytes start) {
  const std::uint32_t info_bytes = little_endian(start, file_header_bytes, 4);
  return has_text(start, 0, "BM") && is_one_of(info_bytes, {12, 16, 40, 52, 56, 64, 108, 124});
}

BmpHeader read_bmp_header(Source& source) {
  const std::int64_t pixels_at = little_endian(source.read(file_header_bytes), 10, 4);
  const std::vector<std::uint8_t> info = source.read(little_endian(source.peek_up_to(4), 0, 4));
  const bool os2 = info.size() == os2_info_bytes;
  const int side_bytes = os2 ? 2 : 4;
  const std::int64_t width = static_cast<std::int32_t>(little_endian(info, 4, side_bytes));
  const std::int64_t height =
      static_cast<std::int32_t>(little_endian(info, 4 + side_bytes, side_bytes));
  const std::uint32_t compression = little_endian(info, 16, 4);

  BmpHeader header{.size = source.checked_size(width, std::abs(height)),
                   .top_down = height < 0,
                   .run_length = compression == rle8 || compression == rle4,
                   .bits = static_cast<int>(little_endian(info, 6 + 2 * side_bytes, 2))};
  if (!is_valid(compression, header.bits)) {
    throw unsupported("a BMP with " + std::to_string(header.bits) +
                      " bits a pixel and compression " + std::to_string(compression));
  }
  if (pixels_at < source.position()) throw damaged("BMP", "its pixels start inside its header");

  if (header.bits <= 8) {
    read_palette(source, pixels_at, os2 ? 3 : 4, header);
  } else if (compression != plain) {
    header.masks = read_masks(source, info.size() >= 56 || compression == alpha_bit_fields ? 4 : 3);
  } else if (header.bits == 16) {
    header.masks = {0x7c00, 0x3e0, 0x1f, 0};
  } else if (header.bits == 32) {
    header.masks = {0xff0000, 0xff00, 0xff, 0xff000000};
  }
  source.seek(pixels_at);
  return header;
}

}  // namespace wg
