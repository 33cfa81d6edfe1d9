// What a cudaTextureObject_t or a cudaSurfaceObject_t stands for in the emulator.
#pragma once

#include <array>
#include <cstdint>

#include "core/texture_modes.hpp"

namespace wg {

enum class TextureShape : std::uint8_t {
  Linear,  ///< plain memory, for `tex1Dfetch`
  Flat,    ///< one or two dimensions
  Volume,
  Layered,
  Cubemap,  ///< with six slices for each layer
};

enum class ChannelKind : std::uint8_t { Signed, Unsigned, Real };

/// The object's value is the device address of one of these. A kernel can pass any address, so the
/// emulator uses one only if `is_valid()`.
struct TextureDescriptor {
  static constexpr std::uint64_t expected_mark = 0x6572'7574'7865'7457;

  std::uint64_t mark = expected_mark;
  std::uint64_t data = 0;       ///< the device address of the first texel
  std::uint32_t row_bytes = 0;  ///< from one row to the next; the slices follow without a gap
  std::int32_t width = 0;
  std::int32_t height = 1;
  std::int32_t slices = 1;  ///< the depth of a volume, or the number of layers or faces
  TextureShape shape = TextureShape::Flat;
  ChannelKind kind = ChannelKind::Real;
  std::uint8_t channels = 1;
  std::uint8_t channel_bytes = 4;
  TextureModes modes;
  std::array<float, 4> border{};

  int texel_bytes() const { return channels * channel_bytes; }

  std::uint64_t address_of_row(int y, int slice) const {
    return data + (std::uint64_t{1} * slice * height + y) * row_bytes;
  }

  bool is_valid() const {
    const auto is_1_2_or_4 = [](int count) { return count == 1 || count == 2 || count == 4; };
    return mark == expected_mark && width >= 0 && height >= 0 && slices >= 0 &&
           is_1_2_or_4(channels) && is_1_2_or_4(channel_bytes);
  }
};

struct Buffer;

/// For a buffer of a plan, whose first element is at `data`.
TextureDescriptor descriptor_of(const Buffer& buffer, const TextureArgument& argument,
                                std::uint64_t data);

}  // namespace wg
