#include "planning/luma.hpp"

namespace wg {

ParamSpec luma_param() {
  return {.name = "weights",
          .label = "Luminance",
          .help =
              "How red, green and blue make luminance: bt601 is 0.299, 0.587, 0.114; "
              "luminosity is 0.21, 0.72, 0.07; bt709 is 0.2126, 0.7152, 0.0722",
          .initial = std::string("bt601"),
          .choices = {"bt601", "luminosity", "bt709"}};
}

ExactLumaWeights exact_luma_weights(const Params& params) {
  const std::string name =
      params.values.contains("weights") ? params.get<std::string>("weights") : "";
  if (name == "luminosity") return {0.21, 0.72, 0.07};
  if (name == "bt709") return {0.2126, 0.7152, 0.0722};
  return {0.299, 0.587, 0.114};
}

LumaWeights luma_weights(const Params& params) {
  const auto [red, green, blue] = exact_luma_weights(params);
  return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)};
}

}  // namespace wg
