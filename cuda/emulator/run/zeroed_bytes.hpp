#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include "platform/mapping.hpp"

namespace wg::emu {

/// Bytes that start as zeros, on a 64-byte boundary. Many of them cost only the pages touched.
class ZeroedBytes {
 public:
  explicit ZeroedBytes(std::size_t size) : size_(size) {
    if (size > most_on_heap) {
      pages_ = Mapping::zeros(size);
    } else {
      lines_.resize(size / sizeof(Line) + 1);
    }
  }

  std::byte* data() { return lines_.empty() ? pages_.bytes().data() : lines_[0].bytes.data(); }

  void clear() {
    if (lines_.empty()) return pages_.clear();
    std::memset(data(), 0, size_);
  }

 private:
  static constexpr std::size_t most_on_heap = std::size_t{2} << 20;
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::size_t size_;
  std::vector<Line> lines_;
  Mapping pages_;
};

}  // namespace wg::emu
