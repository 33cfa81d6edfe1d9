#include "image/save.hpp"

#include <algorithm>

#include "image/encode/encoders.hpp"
#include "platform/file_error.hpp"

namespace wg {
namespace {

bool has_extension(std::string_view path, std::string_view extension) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  path.remove_prefix(path.size() - std::min(path.size(), extension.size()));
  return std::ranges::equal(path, extension, {}, lower);
}

auto encoder_for(std::string_view path) {
  if (has_extension(path, ".png")) return encode_png;
  if (has_extension(path, ".ppm")) return encode_ppm;
  if (has_extension(path, ".pgm")) return encode_pgm;
  throw FileError("the name must end in .png, .ppm or .pgm");
}

void check_filled(Extent size, int values_per_pixel, std::int64_t values) {
  if (size.width < 1 || size.height < 1 || values != values_per_pixel * size.area()) {
    throw FileError("there is no picture to save");
  }
}

}  // namespace

void save_image(const std::string& path, const Image& image) {
  naming_file("save", path, [&] {
    const auto encode = encoder_for(path);
    check_filled(image.size, 4, std::ssize(image.rgba));
    AtomicFile file(path);
    encode(file, image);
    file.commit();
  });
}

void save_pfm(const std::string& path, Extent size, std::span<const float> top_down_values) {
  naming_file("save", path, [&] {
    check_filled(size, 1, std::ssize(top_down_values));
    AtomicFile file(path);
    encode_pfm(file, size, top_down_values);
    file.commit();
  });
}

}  // namespace wg
