#pragma once

#include <optional>

#include "filters/job.hpp"

namespace wg {

/// One way to compute a filter: a row of the table in the filter's variants.cu.
struct Variant {
  std::string name;
  std::string idea;
  Input input = Input::None;
  Plan (*plan)(const Planning&) = nullptr;
  /// Set where the variant does not take the user's block: why, in words.
  std::string own_block;
};

/// A faulty kernel or launch, for the emulator only.
struct Mistake {
  std::string name;
  std::string title;
  std::string variant;  ///< the sound variant that it spoils
  Plan (*plan)(const Planning&) = nullptr;
  std::string cuda_reports;
  Extent block{16, 16};  ///< one that shows the damage
};

/// One output pixel worked out in float64: what the inspector shows and `bench` checks against.
struct PixelMath {
  double value = 0;      ///< the float result; for a filter that has none, the red byte
  double tolerance = 0;  ///< how far a right result may be from `value`
  std::vector<std::string> lines;
  Extent window{0, 0};  ///< of `inputs` and `weights`, for a filter that has neighbours
  std::vector<double> inputs;
  std::vector<double> weights;
};

/// Everything that the application knows about a filter.
struct Filter {
  std::string name;
  std::string title;
  std::string help;
  std::vector<ParamSpec> params;
  std::string window_variant;  ///< obeys the block sliders
  std::string render_variant;
  std::string variant_switch;  ///< where set, the panel shows its two variants as this switch
  Extent block{16, 16};
  std::optional<Extent> own_size;  ///< set for a filter that reads no picture
  bool has_floats = false;         ///< whether it offers `Output::Floats`

  Input cpu_input = Input::None;
  void (*cpu)(const Job&, const CpuRun&) = nullptr;
  PixelMath (*work_out)(const Job&, const std::uint8_t* rgba, Point pixel) = nullptr;
  /// Optional: the weights along the middle row, for the panel's plot.
  std::vector<float> (*profile)(const Params&) = nullptr;
  /// Optional: floating-point operations a pixel of a variant, for the roofline.
  double (*flops)(const Params&, const std::string& variant) = nullptr;
  std::vector<Mistake> mistakes;
};

}  // namespace wg
