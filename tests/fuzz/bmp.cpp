// The BMP header, the RLE reader and the header made for stb_image.
#include "image/decode/decoders.hpp"
#include "load_bytes.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const wg::Bytes bytes(data, size);
  return wg::looks_like_bmp(bytes) ? wg::load_bytes(bytes) : wg::not_for_corpus;
}
