#include "image/decode/stb.hpp"

#include <stb_image.h>

#include <memory>

#include "image/decode/callback_guard.hpp"

namespace wg {
namespace {

struct Stream {
  Source& source;
  Bytes header;
  std::int64_t end;
  CallbackGuard guard{};

  std::int64_t remaining() const { return std::ssize(header) + end - source.position(); }

  /// Skips where `into` is null.
  int take(char* into, int wanted) {
    return guard.run([&] {
      source.report(source.position(), end);
      const int count = std::clamp<std::int64_t>(wanted, 0, remaining());
      const int from_header = std::min<std::int64_t>(count, std::ssize(header));
      if (into) {
        source.read(std::copy_n(header.data(), from_header, into), count - from_header);
      } else {
        source.skip(count - from_header);
      }
      header = header.subspan(from_header);
      return count;
    });
  }
};

Stream& stream_of(void* user) {
  return *static_cast<Stream*>(user);
}

constexpr stbi_io_callbacks callbacks{
    .read = [](void* user, char* into, int count) { return stream_of(user).take(into, count); },
    .skip = [](void* user, int count) { stream_of(user).take(nullptr, count); },
    .eof = [](void* user) -> int {
      return stream_of(user).guard.failed() || stream_of(user).remaining() == 0;
    }};

}  // namespace

Image decode_with_stb(Source& source, Bytes header, std::int64_t count, const char* format) {
  source.require(count);
  Stream stream{source, header, source.position() + count};
  Extent size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, 4),
      stbi_image_free);
  stream.guard.rethrow();
  if (!pixels) {
    const std::string reason = stbi_failure_reason() ? stbi_failure_reason() : "no picture";
    if (reason == "outofmem" || reason == "Out of memory") throw std::bad_alloc();
    throw damaged(format, reason);
  }
  return {size, {pixels.get(), pixels.get() + 4 * size.area()}};
}

void make_opaque_if_invisible(Image& image) {
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) {
    if (image.rgba[alpha] != 0) return;
  }
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) image.rgba[alpha] = 255;
}

}  // namespace wg
