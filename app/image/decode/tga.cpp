#include "image/decode/decoders.hpp"
#include "image/decode/stb.hpp"

namespace wg {
namespace {

constexpr int tga_header_bytes = 18;

enum Kind { colour_mapped = 1, true_colour = 2, gray = 3 };

struct TgaHeader {
  explicit TgaHeader(Bytes bytes)
      : id_bytes(bytes[0]),
        has_map(bytes[1]),
        kind(bytes[2] & ~8),
        run_length(bytes[2] & 8),
        first_entry(little_endian(bytes, 3, 2)),
        entries(little_endian(bytes, 5, 2)),
        entry_bits(bytes[7]),
        width(little_endian(bytes, 12, 2)),
        height(little_endian(bytes, 14, 2)),
        bits(bytes[16]),
        right_to_left(bytes[17] & 16),
        interleaved(bytes[17] >> 6) {}

  int id_bytes, has_map, kind;
  bool run_length;
  int first_entry, entries, entry_bits, width, height, bits;
  bool right_to_left, interleaved;
};

bool is_colour_depth(int bits) {
  return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

void skip_pixels(Source& source, const TgaHeader& header, std::int64_t pixels) {
  const int pixel_bytes = divide_up(header.bits, 8);
  if (!header.run_length) return source.skip(pixels * pixel_bytes);
  while (pixels > 0) {
    const int packet = source.next();
    const std::int64_t count = std::min<std::int64_t>((packet & 127) + 1, pixels);
    source.skip(packet & 128 ? pixel_bytes : count * pixel_bytes);
    pixels -= count;
  }
}

}  // namespace

bool looks_like_tga(Bytes start) {
  if (start.size() < tga_header_bytes) return false;
  const TgaHeader header(start);
  if (header.width == 0 || header.height == 0 || header.interleaved) return false;
  if (header.has_map > 1 || (header.has_map && !is_colour_depth(header.entry_bits))) return false;
  if (header.kind == true_colour) return is_colour_depth(header.bits);
  const bool has_colours = header.kind == colour_mapped && header.has_map && header.entries > 0;
  return (header.kind == gray || has_colours) && (header.bits == 8 || header.bits == 16);
}

StoredImage decode_tga(Source& source) {
  std::vector<std::uint8_t> bytes = source.read(tga_header_bytes);
  const TgaHeader header(bytes);
  const Extent size = source.checked_size(header.width, header.height);

  // stb_image refuses a map that is not used, and misplaces one that does not start at entry 0.
  source.skip(header.id_bytes);
  const int entry_bytes = header.has_map ? divide_up(header.entry_bits, 8) : 0;
  const std::vector<std::uint8_t> map = source.read(header.entries * entry_bytes);
  std::fill_n(bytes.begin(), 2, 0);
  std::fill_n(bytes.begin() + 3, 4, 0);
  if (header.kind == colour_mapped) {
    const int entries = header.first_entry + header.entries;
    if (entries > 0xffff) throw damaged("TGA", "its colour map is too long");
    bytes[1] = 1;
    bytes[5] = entries & 0xff;
    bytes[6] = entries >> 8;
    bytes.resize(tga_header_bytes + entries * entry_bytes);
    std::ranges::copy_backward(map, bytes.end());
  }

  const std::int64_t start = source.position();
  skip_pixels(source, header, size.area());
  const std::int64_t count = source.position() - start;
  source.seek(start);
  Image image = decode_with_stb(source, bytes, count, "TGA");
  make_opaque_if_invisible(image);
  return {std::move(image), header.right_to_left ? Orientation::mirror : Orientation::upright};
}

}  // namespace wg
