// A texture unit's arithmetic for one thread, as measured on Hopper.
#pragma once

#include "emulator/texture.hpp"

namespace wg::emu {

/// The four channels as a kernel gets them. Those that the texture lacks are 0.
using Channels = std::array<std::uint32_t, 4>;

/// The weights of one fetch add up to this.
constexpr int whole_weight = 256;

/// The texels that one fetch blends. Bit 0 of an index steps in x, bit 1 in y and bit 2 in z.
struct Footprint {
  static constexpr std::uint64_t border = 0;

  std::array<std::uint64_t, 8> addresses{};  ///< `border` for a texel outside the texture
  std::array<int, 8> weights{};              ///< a texel with no weight is not read
};

/// The coordinates that an instruction gives.
enum class Geometry : std::uint8_t {
  Index,  ///< `tex1Dfetch`
  Plane,  ///< also one dimension, with a y of 0
  Volume,
  LayeredLine,
  LayeredPlane,
  Cube,  ///< a direction, and a layer
};

/// `coordinates` holds the bits of x, y, z and the layer.
Footprint footprint_of(const TextureDescriptor& texture, Geometry geometry,
                       const std::array<std::uint32_t, 4>& coordinates);
/// The four texels that `tex2Dgather` returns.
Footprint gathered_footprint(const TextureDescriptor& texture, float x, float y);

/// The channels at `bytes`: integers extended to 32 bits, and reals as floats.
Channels stored_texel(const TextureDescriptor& texture, const std::byte* bytes);
/// The border's colour in the same form.
Channels border_texel(const TextureDescriptor& texture);

/// One channel of a stored texel, as a fetch with no filter returns it.
std::uint32_t unfiltered(const TextureDescriptor& texture, std::uint32_t channel);
Channels filtered(const TextureDescriptor& texture, const Footprint& footprint,
                  const std::array<Channels, 8>& texels);

}  // namespace wg::emu
