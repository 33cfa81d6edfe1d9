#pragma once

#include <tiffio.h>

#include <memory>

#include "image/decode/callback_guard.hpp"
#include "image/decode/source.hpp"

namespace wg {

/// libtiff's handle on a source, open at the first page. It prints nothing.
class TiffFile {
 public:
  explicit TiffFile(Source& source);
  TiffFile(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  /// A tag with one value, whose type must be the one that libtiff keeps it in.
  template <class Value>
  Value field(std::uint32_t tag, Value absent = 0) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }

  /// Throws what went wrong in reading, or else, after a failed call, what libtiff said.
  void check(bool succeeded) const;

 private:
  static tmsize_t read(thandle_t handle, void* into, tmsize_t count);
  static toff_t seek(thandle_t handle, toff_t offset, int whence);
  static int keep_error(TIFF*, void* handle, const char*, const char* format, va_list values);

  Source& source_;
  CallbackGuard guard_;
  char error_[200] = "bad pixel data";
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace wg
