#include "image/decode/tiff_file.hpp"

#include <cstdio>

namespace wg {

TiffFile::TiffFile(Source& source) : source_(source) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  // Room for the largest picture as one strip of 16-bit RGBA, whatever a tag claims.
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * source.limits().max_pixels + (1 << 24));
  tiff_.reset(TIFFClientOpenExt(
      "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
      [](thandle_t) { return 0; },
      [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->source_.size(); },
      nullptr, nullptr, options.get()));
  check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
  guard_.rethrow();
  if (succeeded) return;
  const std::string_view text = error_;
  for (const char* words : {"No space", "of memory", "enough memory"}) {
    if (text.find(words) != std::string_view::npos) throw std::bad_alloc();
  }
  throw damaged("TIFF", error_);
}

tmsize_t TiffFile::read(thandle_t handle, void* into, tmsize_t count) {
  auto& file = *static_cast<TiffFile*>(handle);
  return file.guard_.run([&] {
    file.source_.read(into, count);
    return count;
  });
}

toff_t TiffFile::seek(thandle_t handle, toff_t offset, int whence) {
  Source& source = static_cast<TiffFile*>(handle)->source_;
  if (whence != SEEK_SET) offset += whence == SEEK_CUR ? source.position() : source.size();
  source.seek(static_cast<std::int64_t>(std::min<toff_t>(offset, source.size())));
  return offset;
}

int TiffFile::keep_error(TIFF*, void* handle, const char*, const char* format, va_list values) {
  std::vsnprintf(static_cast<TiffFile*>(handle)->error_, sizeof error_, format, values);
  return 1;
}

}  // namespace wg
