// The PBM, PGM and PPM reader.
#include "image/decode/decoders.hpp"
#include "load_bytes.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const wg::Bytes bytes(data, size);
  return wg::looks_like_pnm(bytes) ? wg::load_bytes(bytes) : wg::not_for_corpus;
}
