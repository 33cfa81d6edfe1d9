#include "image/decode/bmp_header.hpp"
#include "image/decode/decoders.hpp"
#include "image/decode/stb.hpp"

namespace wg {
namespace {

/// The same facts as a version 4 header with a full palette and no gap before the pixels.
/// stb_image misreads OS/2 palettes and short ones, and refuses gaps and some header versions.
std::vector<std::uint8_t> canonical_header(const BmpHeader& header) {
  constexpr int info_bytes = 108, palette_at = 14 + info_bytes, bit_fields = 3;
  const int entries = header.bits <= 8 ? 1 << header.bits : 0;
  std::vector<std::uint8_t> bytes(palette_at + 4 * entries);
  const auto put = [&](int offset, std::uint32_t value) {
    for (int i = 0; i < 4; ++i) bytes[offset + i] = value >> 8 * i;
  };
  put(0, 'B' | 'M' << 8);
  put(10, bytes.size());
  put(14, info_bytes);
  put(18, header.size.width);
  put(22, header.top_down ? -header.size.height : header.size.height);
  put(26, 1 | header.bits << 16);
  put(30, header.bits == 16 || header.bits == 32 ? bit_fields : 0);
  for (int channel = 0; channel < 4; ++channel) put(54 + 4 * channel, header.masks[channel]);
  for (int i = 0; i < entries; ++i) {
    const Texel colour = header.palette[i];
    put(palette_at + 4 * i, (colour & 0xff) << 16 | (colour & 0xff00) | (colour >> 16 & 0xff));
  }
  return bytes;
}

}  // namespace

StoredImage decode_bmp(Source& source) {
  const BmpHeader header = read_bmp_header(source);
  if (header.run_length) return {read_bmp_runs(source, header)};

  // Rows are padded to four bytes, but some writers leave the last one short.
  const std::int64_t row_bytes = (std::int64_t{header.size.width} * header.bits + 7) / 8;
  const std::int64_t count = (row_bytes + 3) / 4 * 4 * (header.size.height - 1) + row_bytes;
  Image image = decode_with_stb(source, canonical_header(header), count, "BMP");
  make_opaque_if_invisible(image);
  return {std::move(image)};
}

}  // namespace wg
