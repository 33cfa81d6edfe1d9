#pragma once

#include "filters/params.hpp"

namespace wg {

/// The weights of red, green and blue in luminance, as kernels take them.
struct LumaWeights {
  float red, green, blue;
};

struct ExactLumaWeights {
  double red, green, blue;
  double of(const std::uint8_t* pixel) const {
    return red * pixel[0] + green * pixel[1] + blue * pixel[2];
  }
};

/// The `weights` parameter, which every filter that reads luminance lists.
ParamSpec luma_param();
ExactLumaWeights exact_luma_weights(const Params& params);
LumaWeights luma_weights(const Params& params);

/// Luminance rounded to the nearest byte.
WG_INLINE unsigned char gray_of(float red, float green, float blue, LumaWeights weights) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
  return static_cast<unsigned char>(weights.red * red + weights.green * green +
                                    weights.blue * blue + 0.5F);
}

}  // namespace wg
