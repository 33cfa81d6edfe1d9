#include <png.h>

#include "image/decode/decoders.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

/// libpng's callbacks may leave by longjmp, so they may equally throw.
struct PngReader {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* text) { throw damaged("PNG", text); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);

  PngReader() = default;
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

void read_bytes(png_structp png, png_bytep into, std::size_t count) {
  static_cast<Source*>(png_get_io_ptr(png))->read(into, static_cast<std::int64_t>(count));
}

/// libpng would first read on through every chunk before the pixels.
Extent read_size(Source& source) {
  source.require(24);
  const std::vector<std::uint8_t> start = source.peek_up_to(24);
  if (has_text(start, 12, "CgBI")) throw unsupported("Apple's CgBI variant of PNG");
  if (!has_text(start, 12, "IHDR")) throw damaged("PNG", "it has no header");
  return source.checked_size(big_endian(start, 16, 4), big_endian(start, 20, 4));
}

/// Text and colour profiles are compressed too, and can be huge.
void skip_metadata_except_exif(png_structp png) {
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  const png_byte exif[] = "eXIf";
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, exif, 1);
}

}  // namespace

StoredImage decode_png(Source& source) {
  const Extent size = read_size(source);
  const PngReader reader;
  if (!reader.info) throw std::bad_alloc();
  png_structp png = reader.png;
  png_set_read_fn(png, &source, read_bytes);
  skip_metadata_except_exif(png);
  png_read_info(png, reader.info);

  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, reader.info);
  if (png_get_rowbytes(png, reader.info) != 4 * static_cast<std::size_t>(size.width)) {
    throw damaged("PNG", "it changed while it was read");
  }

  Image image = blank_image(size);
  for (int row = 0; row < passes * size.height; ++row) {
    source.report(row, passes * size.height);
    png_read_row(png, row_of(image, row % size.height), nullptr);
  }
  png_read_end(png, reader.info);  // eXIf may follow the pixels

  png_bytep exif = nullptr;
  png_uint_32 exif_bytes = 0;
  png_get_eXIf_1(png, reader.info, &exif_bytes, &exif);
  return {std::move(image), exif_orientation({exif, exif_bytes})};
}

}  // namespace wg
