#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include "platform/mapping.hpp"

namespace wg::emu {

/// Bytes that start as zeros, on a 64-byte boundary. A few come from the heap, which is quick. Many
/// are mapped, and cost only the pages that are touched.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  explicit ZeroedBytes(std::size_t size, std::size_t most_on_heap = std::size_t{128} << 10)
      : size_(size) {
    if (size > most_on_heap) {
      pages_ = Mapping::zeros(size);
    } else {
      lines_.resize(size / sizeof(Line) + 1);
    }
    data_ = lines_.empty() ? pages_.bytes().data() : lines_[0].bytes.data();
  }

  /// Null where it was made with no size.
  std::byte* data() const { return data_; }
  std::span<std::byte> bytes() const { return {data_, size_}; }

  void clear() {
    if (lines_.empty()) {
      pages_.clear();
    } else {
      std::memset(data_, 0, size_);
    }
  }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::vector<Line> lines_;
  Mapping pages_;
};

}  // namespace wg::emu
