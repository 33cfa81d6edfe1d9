#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace wg {

using Bytes = std::span<const std::uint8_t>;

inline bool has_text(Bytes bytes, std::size_t offset, std::string_view text) {
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return all.substr(std::min(offset, all.size())).starts_with(text);
}

/// An unsigned number of up to four bytes. Bytes past the end count as zero.
inline std::uint32_t number_at(Bytes bytes, std::size_t offset, int width, bool big_endian) {
  std::uint32_t value = 0;
  for (int i = 0; i < width; ++i) {
    const std::size_t at = offset + (big_endian ? i : width - 1 - i);
    value = value << 8 | (at < bytes.size() ? bytes[at] : 0);
  }
  return value;
}

inline std::uint32_t little_endian(Bytes bytes, std::size_t offset, int width) {
  return number_at(bytes, offset, width, false);
}

inline std::uint32_t big_endian(Bytes bytes, std::size_t offset, int width) {
  return number_at(bytes, offset, width, true);
}

}  // namespace wg
