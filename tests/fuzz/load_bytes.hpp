#pragma once

#include <sys/mman.h>

#include <cstdlib>

#include "image/decode/bytes.hpp"
#include "image/load.hpp"
#include "platform/unique_fd.hpp"

namespace wg {

/// libFuzzer's result for an input that belongs to another harness.
constexpr int not_for_corpus = -1;

inline void insist(bool holds) {
  if (!holds) std::abort();
}

/// Loads the bytes as a file. The result must be a whole picture within the limits, or FileError.
inline int load_bytes(Bytes bytes) {
  const UniqueFd file(memfd_create("picture", 0));
  insist(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  const ImageLimits limits{.max_side = 1024, .max_pixels = 1 << 14};
  float reached = 0;
  const auto progress = [&](float share) {
    insist(share >= reached && share <= 1);
    reached = share;
  };
  try {
    const Image image =
        load_image("/proc/self/fd/" + std::to_string(file.get()), {limits, progress});
    insist(image.size.area() > 0 && image.size.area() <= limits.max_pixels);
    insist(std::ssize(image.rgba) == 4 * image.size.area());
  } catch (const FileError& error) {
    insist(std::string_view(error.what()).starts_with("Cannot open"));
  }
  return 0;
}

}  // namespace wg
