// HEIC and AVIF, which are one container with two codecs.
#include <libheif/heif.h>

#include <memory>

#include "image/decode/callback_guard.hpp"
#include "image/decode/decoders.hpp"
#include "image/pixels.hpp"

namespace wg {
namespace {

bool has_brand(Bytes start, std::string_view prefix) {
  const std::size_t box_end = std::min<std::size_t>(big_endian(start, 0, 4), start.size());
  for (std::size_t at = 8; at < box_end; at += 4) {
    if (has_text(start, at, prefix)) return true;
  }
  return false;
}

/// libheif has no one error for a file that ends early. A phone may add a trailer that is no box.
void require_whole_boxes(Source& source) {
  bool has_index = false;
  bool has_data = false;
  while (!(has_index && has_data) && source.remaining() > 0) {
    const std::int64_t start = source.position();
    const std::vector<std::uint8_t> header = source.read(8);
    has_index = has_index || has_text(header, 4, "meta");
    has_data = has_data || has_text(header, 4, "mdat");
    std::uint64_t bytes = big_endian(header, 0, 4);
    if (bytes == 1) {
      const std::vector<std::uint8_t> wide = source.read(8);
      bytes = std::uint64_t{big_endian(wide, 0, 4)} << 32 | big_endian(wide, 4, 4);
    }
    if (bytes < 8) break;  // 0 runs to the file's end
    if (bytes > static_cast<std::uint64_t>(source.size() - start)) throw truncated();
    source.seek(start + static_cast<std::int64_t>(bytes));
  }
  if (!has_index && source.remaining() == 0) throw truncated();
  source.seek(0);
}

struct HeifStream {
  Source& source;
  bool is_avif;
  CallbackGuard guard{};

  void check(const heif_error& error) const {
    guard.rethrow();
    if (error.code == heif_error_Ok) return;
    if (error.subcode == heif_suberror_End_of_data) throw truncated();
    if (error.subcode == heif_suberror_Unsupported_codec ||
        error.code == heif_error_Plugin_loading_error) {
      throw FileError(std::string("libheif has no decoder for it; install libheif-plugin-") +
                      (is_avif ? "dav1d" : "libde265"));
    }
    throw damaged(is_avif ? "AVIF" : "HEIC", error.message);
  }
};

Source& source_of(void* stream) {
  return static_cast<HeifStream*>(stream)->source;
}

constexpr heif_reader heif_callbacks{
    .reader_api_version = 1,
    .get_position = [](void* stream) { return source_of(stream).position(); },
    .read =
        [](void* into, std::size_t count, void* stream) {
          const auto read = [&] {
            source_of(stream).read(into, static_cast<std::int64_t>(count));
            return 1;
          };
          return 1 - static_cast<HeifStream*>(stream)->guard.run(read);
        },
    .seek =
        [](std::int64_t position, void* stream) {
          if (position >= 0) source_of(stream).seek(position);
          return position >= 0 ? 0 : 1;
        },
    .wait_for_file_size =
        [](std::int64_t size, void* stream) {
          return size <= source_of(stream).size() ? heif_reader_grow_status_size_reached
                                                  : heif_reader_grow_status_size_beyond_eof;
        }};

template <class T>
using HeifOwner = std::unique_ptr<T, void (*)(const T*)>;

Image copy_pixels(const heif_image* decoded, const Source& source) {
  int stride = 0;
  const std::uint8_t* from =
      heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  Image image =
      blank_image(source.checked_size(heif_image_get_width(decoded, heif_channel_interleaved),
                                      heif_image_get_height(decoded, heif_channel_interleaved)));
  for (std::int64_t y = 0; y < image.size.height; ++y) {
    std::copy_n(from + y * stride, 4 * image.size.width, row_of(image, y));
  }
  return image;
}

}  // namespace

bool looks_like_heif(Bytes start) {
  const auto is_listed = [&](const char* brand) { return has_brand(start, brand); };
  return has_text(start, 4, "ftyp") &&
         std::ranges::any_of(std::array{"avif", "avis", "hei", "hev", "mif1", "msf1"}, is_listed);
}

StoredImage decode_heif(Source& source) {
  [[maybe_unused]] static const heif_error plugins_loaded = heif_init(nullptr);
  HeifStream stream{source, has_brand(source.peek_up_to(512), "avi")};
  require_whole_boxes(source);
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  // Its threads for tiles would share the source's one position.
  heif_context_set_max_decoding_threads(context.get(), 0);
  stream.check(heif_context_read_from_reader(context.get(), &heif_callbacks, &stream, nullptr));
  heif_image_handle* primary = nullptr;
  stream.check(heif_context_get_primary_image_handle(context.get(), &primary));
  const HeifOwner<heif_image_handle> handle(primary, heif_image_handle_release);
  source.checked_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

  const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
      heif_decoding_options_alloc(), heif_decoding_options_free);
  options->convert_hdr_to_8bit = 1;
  heif_image* decoded = nullptr;
  // libheif turns and crops the picture as the container says, which overrides EXIF.
  const heif_error error = heif_decode_image(primary, &decoded, heif_colorspace_RGB,
                                             heif_chroma_interleaved_RGBA, options.get());
  const HeifOwner<heif_image> pixels(decoded, heif_image_release);
  stream.check(error);
  Image image = copy_pixels(decoded, source);
  if (heif_image_handle_is_premultiplied_alpha(primary) != 0) divide_by_alpha(image);
  return {std::move(image)};
}

}  // namespace wg
