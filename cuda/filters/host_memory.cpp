#include "filters/host_memory.hpp"

#include <bit>
#include <cstring>

#include "filters/luma.hpp"

namespace wg {

std::vector<Texel> convert_input(const std::uint8_t* rgba, Extent size, Input form,
                                 const Params& params) {
  const std::int64_t pixels = size.area();
  const int pixel_bytes = bytes_a_pixel(form);
  std::vector<Texel> result((pixels * pixel_bytes + 3) / 4);
  if (form == Input::Luma) {
    const ExactLumaWeights weights = exact_luma_weights(params);
#pragma omp parallel for
    for (std::int64_t i = 0; i < pixels; ++i) {
      result[i] = std::bit_cast<Texel>(static_cast<float>(weights.of(rgba + 4 * i) / 255));
    }
  } else if (form != Input::None) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(result.data());
#pragma omp parallel for
    for (std::int64_t i = 0; i < pixels; ++i) {
      std::memcpy(bytes + pixel_bytes * i, rgba + 4 * i, pixel_bytes);
    }
  }
  return result;
}

}  // namespace wg
