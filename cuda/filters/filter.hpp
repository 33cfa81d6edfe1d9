#pragma once

#include <optional>

#include "filters/element_math.hpp"
#include "model/card.hpp"
#include "planning/filter_inputs.hpp"
#include "planning/problem.hpp"

namespace wg {

/// One way to compute a filter, or one mistake in doing so: a file in the filter's folder that has
/// a `rung` line.
struct Variant {
  std::string name;  ///< the file's, with dashes, and with no "mistake_"
  std::string idea;
  std::string spoils;  ///< for a mistake: the sound variant that it is made from
  std::shared_ptr<const KernelFile> file;

  /// False where it does not take the user's block.
  bool takes_block() const;
  /// Why not, as in "picks its own block".
  std::string why_fixed() const;
};

/// One output pixel worked out in float64: what the inspector shows and `bench` checks against.
struct PixelMath {
  double value = 0;      ///< the float result; for a filter that has none, the red byte
  double tolerance = 0;  ///< how far a right result may be from `value`
  /// Red, green, blue and alpha before rounding; none where float32 may rightly go either way.
  std::optional<std::array<double, 4>> colour;
  std::vector<std::string> lines;
  Extent window{0, 0};  ///< of `inputs` and `weights`, for a filter that has neighbours
  std::vector<double> inputs;
  std::vector<double> weights;
};

/// Everything that the application knows about a filter. All but the kernels comes from the
/// folder's filter.cpp, which a filter with no host logic does without.
struct Filter {
  std::string name;
  std::string title;
  std::string help;
  int rank = 100;  ///< its place in the panel
  std::vector<ParamSpec> params;
  std::string window_variant;  ///< obeys the block sliders
  std::string render_variant;
  std::string variant_switch;      ///< where set, the panel shows its two variants as this switch
  std::string baseline;            ///< the variant whose global loads the inspector compares with
  std::string size_param;          ///< what `bench --sweep kernel-size` varies, if anything
  std::optional<Extent> own_size;  ///< set for a filter that reads no picture
  bool has_floats = false;         ///< whether it offers `Output::Floats`

  // Each function is optional.
  FilterInputs (*supply)(const Problem&) = nullptr;
  Input cpu_input = Input::None;
  void (*cpu)(const Problem&, const CpuRun&) = nullptr;
  PixelMath (*work_out)(const Problem&, const std::uint8_t* rgba, Point pixel) = nullptr;
  /// In place of `work_out`, for a result of numbers that may have any shape.
  ExactElements (*exact)(const LumaPlane&, ElementList) = nullptr;
  Sources (*sources)(const Problem&, const LumaPlane&, std::int64_t element) = nullptr;
  /// In place of `render_variant`, where that depends on the parameters and on the GPU.
  std::string (*fastest)(const Params&, const Card&) = nullptr;
  /// The weights along the middle row, for the panel's plot.
  std::vector<float> (*profile)(const Params&) = nullptr;
  /// Floating-point operations per pixel of a variant, for the roofline.
  double (*flops)(const Params&, const std::string& variant) = nullptr;

  std::vector<Variant> variants;
  std::vector<Variant> mistakes;  ///< for the emulator only
};

}  // namespace wg
