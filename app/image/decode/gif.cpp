#include "image/decode/decoders.hpp"
#include "image/decode/stb.hpp"

namespace wg {
namespace {

constexpr int header_bytes = 13;

void skip_palette(Source& source, int flags) {
  if (flags & 128) source.skip(3 * (2 << (flags & 7)));
}

void skip_sub_blocks(Source& source) {
  while (const int count = source.next()) source.skip(count);
}

/// Returns the frame's right and bottom edges.
Extent skip_past_first_frame(Source& source) {
  int introducer = 0;
  while ((introducer = source.next()) == '!') {
    source.skip(1);
    skip_sub_blocks(source);
  }
  if (introducer != ',') throw damaged("GIF", "it has no frame");
  const std::vector<std::uint8_t> frame = source.read(9);
  const auto field = [&](int index) {
    return static_cast<int>(little_endian(frame, 2 * index, 2));
  };
  source.checked_size(field(2), field(3));
  skip_palette(source, frame[8]);
  source.skip(1);
  skip_sub_blocks(source);
  return {field(0) + field(2), field(1) + field(3)};
}

}  // namespace

StoredImage decode_gif(Source& source) {
  std::vector<std::uint8_t> header = source.read(header_bytes);
  const Extent screen =
      source.checked_size(little_endian(header, 6, 2), little_endian(header, 8, 2));
  skip_palette(source, header[10]);
  const Extent reach = skip_past_first_frame(source);
  if (reach.width > screen.width || reach.height > screen.height) {
    throw damaged("GIF", "its first frame lies outside the picture");
  }
  const std::int64_t count = source.position() - header_bytes;
  source.seek(header_bytes);
  // Around a small frame stb_image paints the background with red and blue swapped. With
  // background 0 it leaves that area transparent, as browsers do.
  header[11] = 0;
  return {decode_with_stb(source, header, count, "GIF")};
}

}  // namespace wg
