#pragma once

#include <stop_token>
#include <string>

#include "image/error.hpp"

namespace wg {

inline ImageError truncated() {
  return ImageError("the file is truncated; copy or download it again");
}

inline ImageError damaged(const std::string& format, const std::string& detail) {
  return ImageError("the " + format + " data is damaged (" + detail + "); try another copy");
}

/// `kind` reads like "a HEIC photo".
inline ImageError unsupported(const std::string& kind,
                              const std::string& cure = "convert it to PNG or JPEG") {
  return ImageError("it is " + kind + ", which warpglass does not read; " + cure);
}

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw ImageError("loading was cancelled");
}

}  // namespace wg
