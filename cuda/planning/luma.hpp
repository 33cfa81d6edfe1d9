#pragma once

#include "planning/params.hpp"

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
  /// Of the pixel laid over mid-gray, so that black and white both show on a transparent ground.
  double over_gray(const std::uint8_t* pixel) const {
    const double own = of(pixel);
    return own + (128 - own) * ((255 - pixel[3]) * (1.0 / 255));
  }
};

/// The `weights` parameter, which every filter that reads luminance lists.
ParamSpec luma_param();
/// Those of bt601 where there is no such parameter.
ExactLumaWeights exact_luma_weights(const Params& params);
LumaWeights luma_weights(const Params& params);

}  // namespace wg
