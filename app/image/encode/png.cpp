#include <png.h>
#include <zlib.h>

#include <new>

#include "image/encode/encoders.hpp"
#include "image/pixels.hpp"
#include "image/save.hpp"

namespace wg {
namespace {

/// libpng's callbacks may leave by longjmp, so they may equally throw.
struct PngWriter {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char* text) { throw FileError(text); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);

  PngWriter() = default;
  PngWriter(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

void write_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<AtomicFile*>(png_get_io_ptr(png))->write(bytes, count);
}

bool is_opaque(const Image& image) {
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
    if (image.rgba[alpha] != 255) return false;
  }
  return true;
}

}  // namespace

void encode_png(AtomicFile& file, const Image& image) {
  const PngWriter writer;
  if (!writer.info) throw std::bad_alloc();
  png_structp png = writer.png;
  png_set_write_fn(png, &file, write_png_bytes, [](png_structp) {});
  png_set_compression_buffer_size(png, 1 << 18);
  // One predictor and run lengths: several times faster than zlib's search for matches.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
  png_set_compression_strategy(png, Z_RLE);

  const bool drop_alpha = is_opaque(image);
  png_set_IHDR(png, writer.info, image.size.width, image.size.height, 8,
               drop_alpha ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  png_write_info(png, writer.info);
  if (drop_alpha) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image.size.height; ++y) png_write_row(png, row_of(image, y));
  png_write_end(png, nullptr);
}

std::string png_bytes(const Image& image) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.size.width),
                   .height = static_cast<png_uint_32>(image.size.height),
                   .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.rgba.data(), 0, nullptr) ==
      0) {
    throw FileError(header.message);
  }
  return bytes.substr(0, size);
}

}  // namespace wg
