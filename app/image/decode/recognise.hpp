#pragma once

#include "image/decode/decoders.hpp"

namespace wg {

/// Picks the decoder from the file's first bytes, or throws and says what the file is instead.
Decoder recognise(Source& source);

}  // namespace wg
