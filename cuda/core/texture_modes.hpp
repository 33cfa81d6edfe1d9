#pragma once

#include <array>
#include <cstdint>

namespace wg {

/// What a coordinate outside a texture reads. These have the values of `cudaTextureAddressMode`.
enum class AddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };

/// How a texture is read, as a `cudaTextureDesc` says it.
struct TextureModes {
  /// For x, y and z. Without normalized coordinates, `Wrap` and `Mirror` act as `Clamp`.
  std::array<AddressMode, 3> address{};
  bool filters = false;                 ///< blends the nearest texels: `cudaFilterModeLinear`
  bool normalized_coordinates = false;  ///< they run from 0 to 1
  bool normalized_values = false;       ///< integers are read as floats from 0 or -1 to 1

  bool operator==(const TextureModes&) const = default;
};

/// How a kernel gets a buffer through an object.
struct TextureArgument {
  enum class Kind : std::uint8_t {
    Linear,   ///< a texture of all its elements in a row, for `tex1Dfetch`
    Texture,  ///< a texture of its rows and columns
    Surface,
  };
  Kind kind = Kind::Texture;
  TextureModes modes;
};

}  // namespace wg
