#pragma once

#include <stop_token>
#include <string>

#include "platform/file_error.hpp"

namespace wg {

inline FileError truncated() {
  return FileError("the file is truncated; copy or download it again");
}

inline FileError damaged(const std::string& format, const std::string& detail) {
  return FileError("the " + format + " data is damaged (" + detail + "); try another copy");
}

/// `kind` reads like "a HEIC photo".
inline FileError unsupported(const std::string& kind,
                             const std::string& cure = "convert it to PNG or JPEG") {
  return FileError("it is " + kind + ", which warpglass does not read; " + cure);
}

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw FileError("loading was cancelled");
}

}  // namespace wg
