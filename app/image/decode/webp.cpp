#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "image/decode/decoders.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

Extent read_webp_size(Source& source) {
  const std::vector<std::uint8_t> start = source.peek_up_to(32);
  // An extended header is read here: libwebp calls a huge canvas an error, with no size.
  if (has_text(start, 12, "VP8X")) {
    source.require(30);
    return source.checked_size(little_endian(start, 24, 3) + 1, little_endian(start, 27, 3) + 1);
  }
  WebPBitstreamFeatures features;
  const VP8StatusCode status = WebPGetFeatures(start.data(), start.size(), &features);
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw truncated();
  if (status != VP8_STATUS_OK) throw damaged("WebP", "bad header");
  return source.checked_size(features.width, features.height);
}

/// Hands the data over piece by piece, for the sake of progress and stop requests.
void decode_frame(Source& source, const WebPIterator& frame, Image& image) {
  if (!image.size.contains({frame.x_offset + frame.width - 1, frame.y_offset + frame.height - 1})) {
    throw damaged("WebP", "its first frame lies outside the picture");
  }
  std::uint8_t* corner = row_of(image, frame.y_offset) + 4 * frame.x_offset;
  const std::unique_ptr<WebPIDecoder, decltype(&WebPIDelete)> decoder(
      WebPINewRGB(MODE_RGBA, corner, row_of(image, image.size.height) - corner,
                  4 * image.size.width),
      WebPIDelete);
  if (!decoder) throw std::bad_alloc();

  const WebPData& data = frame.fragment;
  const std::size_t piece = std::max<std::size_t>(data.size / 100, 4096);
  VP8StatusCode status = VP8_STATUS_SUSPENDED;
  for (std::size_t given = 0; given < data.size && status == VP8_STATUS_SUSPENDED;) {
    source.report(given, data.size);
    given = std::min(given + piece, data.size);
    status = WebPIUpdate(decoder.get(), data.bytes, given);
  }
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != VP8_STATUS_OK) throw damaged("WebP", "bad pixel data");
}

}  // namespace

StoredImage decode_webp(Source& source) {
  const Extent size = read_webp_size(source);
  const std::int64_t file_bytes = std::int64_t{8} + little_endian(source.peek_up_to(8), 4, 4);
  const std::vector<std::uint8_t> bytes = source.read(file_bytes);
  const WebPData data{bytes.data(), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPIterator frame;
  if (!chunks || !WebPDemuxGetFrame(chunks.get(), 1, &frame)) throw damaged("WebP", "bad chunks");

  StoredImage stored{blank_image(size)};
  decode_frame(source, frame, stored.image);
  WebPDemuxReleaseIterator(&frame);
  if (WebPChunkIterator exif; WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif)) {
    stored.orientation = exif_orientation({exif.chunk.bytes, exif.chunk.size});
    WebPDemuxReleaseChunkIterator(&exif);
  }
  return stored;
}

}  // namespace wg
