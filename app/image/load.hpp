#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "image/image.hpp"
#include "image/limits.hpp"
#include "platform/file_error.hpp"

namespace wg {

struct LoadOptions {
  ImageLimits limits{};
  /// Called on the loading thread with a share that rises from 0 to 1.
  std::function<void(float)> progress{};
  std::stop_token stop{};
  /// Spreads unsigned samples of more than 8 bits from black to white, as others always are.
  bool stretch = false;
};

/// What the user should know of how a file's samples became bytes.
struct ImageRemark {
  std::string text;  ///< sentences about "it"; usually none
  bool offers_stretch = false;
};

struct LoadedImage : Image {
  ImageRemark remark;
};

/// Reads a picture, recognised by its content, and stands it upright. Safe on any thread.
/// Throws FileError, which names the file, the cause and any cure.
LoadedImage load_image(const std::string& path, const LoadOptions& options = {});

}  // namespace wg
