#include "emulator/ops/texels.hpp"

#include <algorithm>
#include <cstring>

#include "emulator/ops/lanewise.hpp"
#include "emulator/ops/small_float.hpp"

namespace wg::emu {
namespace {

constexpr int outside_texture = -1;

/// Along one axis: the two texels that a coordinate lies between, and the second one's weight.
struct Neighbours {
  std::array<int, 2> texels{};
  int weight = 0;
};

int texel_on_axis(S64 index, int size, AddressMode mode) {
  if (index >= 0 && index < size) return static_cast<int>(index);
  if (size == 0 || mode == AddressMode::Border) return outside_texture;
  if (mode == AddressMode::Clamp) return index < 0 ? 0 : size - 1;
  const S64 period = mode == AddressMode::Wrap ? size : S64{2} * size;
  const S64 within = (index % period + period) % period;
  return static_cast<int>(within < size ? within : period - 1 - within);
}

/// A normalized coordinate is cut to this many bits after the point before it is scaled.
int coordinate_bits(const TextureDescriptor& texture) {
  const int depth = texture.shape == TextureShape::Volume ? texture.slices : 1;
  const int longest_side = std::max({texture.width, texture.height, depth});
  return longest_side <= 8192 ? 21 : longest_side <= 65536 ? 22 : 23;
}

Neighbours on_axis(const TextureDescriptor& texture, int axis, float coordinate, bool filters) {
  const int size = axis == 0 ? texture.width : axis == 1 ? texture.height : texture.slices;
  AddressMode mode = texture.modes.address[axis];
  constexpr double far_outside = 0x1p32;
  double place = std::abs(coordinate) >= std::numeric_limits<float>::min() ? coordinate : 0;
  place = std::clamp(place, -far_outside, far_outside);
  if (texture.modes.normalized_coordinates || texture.shape == TextureShape::Cubemap) {
    const bool repeats = mode == AddressMode::Wrap || mode == AddressMode::Mirror;
    if (std::abs(place) > 2) place = repeats ? std::fmod(place, 2) : std::copysign(2, place);
    const double unit = Float16::power_of_two(coordinate_bits(texture));
    place = std::floor(place * unit) / unit * size;
  } else if (mode != AddressMode::Border) {
    mode = AddressMode::Clamp;
  }
  if (!filters) return {{texel_on_axis(static_cast<S64>(std::floor(place)), size, mode)}};
  // Texels have their centres at the halves.
  const S64 fixed = static_cast<S64>(std::floor(place * whole_weight + 0.5)) - whole_weight / 2;
  const int first = texel_on_axis(fixed >> 8, size, mode);
  const int second = texel_on_axis((fixed >> 8) + 1, size, mode);
  const bool is_clamped = mode == AddressMode::Clamp && first == second;
  return {{first, second}, is_clamped ? 0 : static_cast<int>(fixed & (whole_weight - 1))};
}

std::uint64_t texel_address(const TextureDescriptor& texture, int x, int y, int z) {
  if (x < 0 || y < 0 || z < 0) return Footprint::border;
  return texture.address_of_row(y, z) + U64{1} * x * texture.texel_bytes();
}

Footprint footprint_between(const TextureDescriptor& texture, const Neighbours& x, Neighbours y,
                            const Neighbours& z) {
  if (y.texels[0] == y.texels[1]) y.weight = 0;
  // The weight is shared out along z, then x, then y, and is rounded each time.
  const auto share = [](int total, int weight) { return (total * weight + whole_weight / 2) >> 8; };
  Footprint footprint;
  for (int k = 0; k < (z.weight == 0 ? 1 : 2); ++k) {
    const int slice = k == 0 ? whole_weight - z.weight : z.weight;
    const int right = share(slice, x.weight);
    const int first = share(slice - right, whole_weight - y.weight);
    const int last = share(right, y.weight);
    const std::array weights{first, right - last, slice - right - first, last};
    for (int i = 0; i < 4; ++i) {
      if (weights[i] == 0) continue;
      footprint.weights[4 * k + i] = weights[i];
      footprint.addresses[4 * k + i] =
          texel_address(texture, x.texels[i % 2], y.texels[i / 2], z.texels[k]);
    }
  }
  return footprint;
}

struct CubePlace {
  int face;
  float x;
  float y;
};

CubePlace place_on_cube(float x, float y, float z) {
  const auto on_face = [](int axis, float towards, float s, float t) {
    const float size = towards == 0 ? 1 : std::abs(towards);
    return CubePlace{2 * axis + (towards < 0 ? 1 : 0), (s / size + 1) / 2, (t / size + 1) / 2};
  };
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return on_face(2, z, z < 0 ? -x : x, -y);
  if (std::abs(y) >= std::abs(x)) return on_face(1, y, x, y < 0 ? -z : z);
  return on_face(0, x, x < 0 ? z : -z, -y);
}

int highest_integer(const TextureDescriptor& texture) {
  const int bits = 8 * std::min<int>(texture.channel_bytes, 2);
  return (1 << (texture.kind == ChannelKind::Signed ? bits - 1 : bits)) - 1;
}

U32 fraction_of(int value, int highest) {
  return std::bit_cast<U32>(
      std::max(static_cast<float>(value) / static_cast<float>(highest), -1.0F));
}

U32 extended_channel(const TextureDescriptor& texture, U32 bits) {
  if (texture.kind == ChannelKind::Real) {
    return texture.channel_bytes == 4
               ? bits
               : std::bit_cast<U32>(static_cast<float>(Float16::value(bits)));
  }
  const int spare = 32 - 8 * texture.channel_bytes;
  return texture.kind == ChannelKind::Signed ? static_cast<S32>(bits << spare) >> spare
                                             : bits << spare >> spare;
}

/// Integers are blended as fractions of 16 bits.
U32 blended_integers(const TextureDescriptor& texture, int sum) {
  const bool is_signed = texture.kind == ChannelKind::Signed;
  const int wide = texture.channel_bytes != 1 ? (sum + 128) >> 8
                   : is_signed                ? sum + (((sum >> 4) * 257 + 1024) >> 11)
                                              : (sum * 257 + 128) >> 8;
  return fraction_of(wide, is_signed ? 32767 : 65535);
}

int exponent_of_double(double value) {
  return static_cast<int>(std::bit_cast<U64>(value) >> 52 & 2047) - 1023;
}

/// The texels of each slice are cut to four more bits than the largest of them has, and are then
/// weighted and added exactly. The two slices' sums are lined up in steps of four bits. A tie in
/// the last rounding goes away from zero.
U32 blended_reals(const TextureDescriptor& texture, const Footprint& footprint,
                  const std::array<Channels, 8>& texels, int channel) {
  constexpr float least_normal = std::numeric_limits<float>::min();
  const int kept_bits = (texture.channel_bytes == 4 ? 23 : 10) + 4;
  std::array<double, 2> slices{-0.0, -0.0};
  int top = std::numeric_limits<int>::min();
  for (int first = 0; first < 8; first += 4) {
    std::array<double, 4> values{};
    double largest = least_normal;
    for (int i = 0; i < 4; ++i) {
      if (footprint.weights[first + i] == 0) continue;
      const auto value = std::bit_cast<float>(texels[first + i][channel]);
      values[i] = std::abs(value) < least_normal ? std::copysign(0.0F, value) : value;
      if (std::isfinite(value)) largest = std::max(largest, std::abs(values[i]));
    }
    top = std::max(top, exponent_of_double(largest));
    const double unit = Float16::power_of_two(exponent_of_double(largest) - kept_bits);
    for (int i = 0; i < 4; ++i) {
      const int weight = footprint.weights[first + i];
      if (weight != 0) slices[first / 4] += std::trunc(values[i] / unit) * unit * weight;
    }
  }
  const double unit = Float16::power_of_two(((top + 3) & ~3) - kept_bits - 3);
  double sum = (std::floor(slices[0] / unit) + std::floor(slices[1] / unit)) * unit;
  sum /= whole_weight;
  if (std::isnan(sum)) return float_nan_bits;
  if (texture.channel_bytes != 4) {
    return std::bit_cast<U32>(
        static_cast<float>(Float16::value(Float16::rounded(sum, Rounding::NearestAway))));
  }
  constexpr U64 half_of_last_place = U64{1} << 28;
  const U64 bits = (std::bit_cast<U64>(sum) + half_of_last_place) & ~(2 * half_of_last_place - 1);
  const auto result = static_cast<float>(std::bit_cast<double>(bits));
  return std::bit_cast<U32>(std::abs(result) < least_normal ? std::copysign(0.0F, result) : result);
}

}  // namespace

Footprint footprint_of(const TextureDescriptor& texture, Geometry geometry,
                       const std::array<std::uint32_t, 4>& coordinates) {
  if (geometry == Geometry::Index) {
    const int x =
        texel_on_axis(static_cast<S32>(coordinates[0]), texture.width, AddressMode::Border);
    return {{texel_address(texture, x, 0, 0)}, {whole_weight}};
  }
  auto [x, y, z, unused] = std::bit_cast<std::array<float, 4>>(coordinates);
  const bool filters = texture.modes.filters;
  const int faces = geometry == Geometry::Cube ? 6 : 1;
  const int layers = texture.slices / faces;
  Neighbours slices{{layers == 0
                         ? outside_texture
                         : faces * static_cast<int>(std::min<U32>(coordinates[3], layers - 1))}};
  if (geometry == Geometry::Volume) slices = on_axis(texture, 2, z, filters);
  if (geometry == Geometry::Cube && layers > 0) {
    const CubePlace place = place_on_cube(x, y, z);
    slices.texels[0] += place.face;
    x = place.x;
    y = place.y;
  }
  return footprint_between(
      texture, on_axis(texture, 0, x, filters),
      geometry == Geometry::LayeredLine ? Neighbours{} : on_axis(texture, 1, y, filters), slices);
}

Footprint gathered_footprint(const TextureDescriptor& texture, float x, float y) {
  const auto [left, right] = on_axis(texture, 0, x, true).texels;
  const auto [upper, lower] = on_axis(texture, 1, y, true).texels;
  return {{texel_address(texture, left, lower, 0), texel_address(texture, right, lower, 0),
           texel_address(texture, right, upper, 0), texel_address(texture, left, upper, 0)},
          {1, 1, 1, 1}};
}

Channels stored_texel(const TextureDescriptor& texture, const std::byte* bytes) {
  Channels texel{};
  for (int channel = 0; channel < texture.channels; ++channel) {
    const std::byte* from = bytes + channel * texture.channel_bytes;
    U32 bits = 0;
    for (int i = 0; i < texture.channel_bytes; ++i) bits |= std::to_integer<U32>(from[i]) << 8 * i;
    texel[channel] = extended_channel(texture, bits);
  }
  return texel;
}

Channels border_texel(const TextureDescriptor& texture) {
  Channels texel{};
  for (int channel = 0; channel < texture.channels && texture.shape != TextureShape::Linear;
       ++channel) {
    const float colour = texture.border[channel];
    auto bits = std::bit_cast<U32>(colour);
    if (texture.kind == ChannelKind::Real && texture.channel_bytes != 4) {
      bits = Float16::rounded(colour, Rounding::Zero);
    } else if (texture.modes.normalized_values && !std::isnan(colour)) {
      const float lowest = texture.kind == ChannelKind::Signed ? -1 : 0;
      const auto highest = static_cast<float>(highest_integer(texture));
      bits = static_cast<S32>(std::rint(std::clamp(colour, lowest, 1.0F) * highest));
    }
    texel[channel] = extended_channel(texture, bits);
  }
  return texel;
}

std::uint32_t unfiltered(const TextureDescriptor& texture, std::uint32_t channel) {
  return texture.modes.normalized_values
             ? fraction_of(static_cast<S32>(channel), highest_integer(texture))
             : channel;
}

Channels filtered(const TextureDescriptor& texture, const Footprint& footprint,
                  const std::array<Channels, 8>& texels) {
  Channels result{};
  for (int channel = 0; channel < texture.channels; ++channel) {
    if (!texture.modes.filters || texture.shape == TextureShape::Linear) {
      result[channel] = unfiltered(texture, texels[0][channel]);
    } else if (texture.kind == ChannelKind::Real) {
      result[channel] = blended_reals(texture, footprint, texels, channel);
    } else {
      int sum = 0;
      for (int i = 0; i < 8; ++i) {
        if (footprint.weights[i] != 0)
          sum += footprint.weights[i] * static_cast<S32>(texels[i][channel]);
      }
      result[channel] = blended_integers(texture, sum);
    }
  }
  return result;
}

}  // namespace wg::emu
