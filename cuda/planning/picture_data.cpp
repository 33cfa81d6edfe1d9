#include "planning/picture_data.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <cstring>

#include "planning/luma.hpp"

namespace wg {
namespace {

/// Writes one element for each of `count` pixels.
void convert_pixels(const std::uint8_t* rgba, std::int64_t count, const ElementType& element,
                    ExactLumaWeights weights, std::byte* to) {
  const auto [unused, scalar, channels] = element;
  const bool is_byte = scalar == Scalar::U8 || scalar == Scalar::I8;
  const int scalar_bytes = bytes_of(scalar);
  if (is_byte && channels == 4) {
    std::memcpy(to, rgba, 4 * count);
  } else if (is_byte && channels == 3) {
    for (std::int64_t i = 0; i < count; ++i) std::memcpy(to + 3 * i, rgba + 4 * i, 3);
  } else if (scalar == Scalar::F32 && channels == 1) {
    auto* floats = reinterpret_cast<float*>(to);
    for (std::int64_t i = 0; i < count; ++i) {
      floats[i] = static_cast<float>(weights.over_gray(rgba + 4 * i) / 255);
    }
  } else {
    for (const std::uint8_t* pixel = rgba; pixel != rgba + 4 * count; pixel += 4) {
      for (int c = 0; c < channels; ++c, to += scalar_bytes) {
        const double level = channels == 1  ? weights.over_gray(pixel)
                             : channels > 2 ? pixel[c % 4]
                             : c == 0       ? weights.of(pixel)
                                            : pixel[3];
        write_scalar(is_byte ? Scalar::U8 : scalar,
                     is_real(scalar) ? level / 255 : std::floor(level + 0.5), to);
      }
    }
  }
}

/// Row `y` of the turned picture, which is gathered in `spare` where it must be.
const std::uint8_t* turned_row(const std::uint8_t* rgba, Extent size, Turn turn, std::int64_t y,
                               std::vector<std::uint8_t>& spare) {
  const std::int64_t width = size.width;
  if (turn == Turn::None) return rgba + 4 * y * width;
  const bool mirrors = turn == Turn::Mirrored;
  const std::int64_t length = mirrors ? width : size.height;
  spare.resize(4 * length);
  for (std::int64_t x = 0; x < length; ++x) {
    std::memcpy(&spare[4 * x], rgba + 4 * (mirrors ? (y + 1) * width - 1 - x : x * width + y), 4);
  }
  return spare.data();
}

}  // namespace

PictureData::PictureData(Extent size, std::shared_ptr<const std::uint8_t> rgba)
    : size_(size), rgba_(std::move(rgba)) {
  static std::atomic<std::uint64_t> made = 0;
  id_ = ++made;
}

ContentsPtr PictureData::as(const Buffer& buffer, const Params& params, Turn turn) const {
  const ElementType& element = buffer.element;
  const ExactLumaWeights weights = exact_luma_weights(params);
  const Extent size = turn == Turn::Transposed ? Extent{size_.height, size_.width} : size_;
  // A 1D buffer is the picture row after row.
  const std::int64_t columns = buffer.rows == 0 ? size.width : buffer.columns;
  const std::int64_t count = buffer.count();
  const std::string key = fmt::format("picture {} {} {} {} {} {}", id_, static_cast<int>(turn),
                                      static_cast<int>(element.scalar), element.channels, columns,
                                      element.channels > 2 ? 0 : weights.red);
  return shared_contents(key, buffer.bytes(), [=, *this](std::span<std::byte> bytes) {
    const std::int64_t rows = rgba_ ? divide_up(count, columns) : 0;
#pragma omp parallel for if (count > 100'000)
    for (std::int64_t row = 0; row < rows; ++row) {
      std::vector<std::uint8_t> spare;
      const std::uint8_t* from = turned_row(rgba_.get(), size_, turn, row % size.height, spare);
      const std::int64_t end = std::min(count, (row + 1) * columns);
      for (std::int64_t at = row * columns; at < end; at += size.width) {
        convert_pixels(from, std::min<std::int64_t>(size.width, end - at), element, weights,
                       &bytes[at * element.bytes()]);
      }
    }
  });
}

ContentsPtr PictureData::as(Input form, const Params& params) const {
  if (form == Input::None) return {};
  const ElementType element = form == Input::Luma
                                  ? ElementType{"", Scalar::F32}
                                  : ElementType{"", Scalar::U8, form == Input::Gray ? 1 : 4};
  return as({.element = element, .rows = size_.height, .columns = size_.width}, params);
}

}  // namespace wg
