// The values of a warp's variables at one step.
#pragma once

#include "observers/steps/recording.hpp"

namespace wg::steps {

struct VariableView {
  const ptx::SourceVariable* source = nullptr;
  LaneMask set = 0;      ///< the lanes that have given it a value
  LaneMask changed = 0;  ///< those that did so in this step
  std::array<std::uint64_t, warp_size> bits{};

  /// False where the compiler has kept no value for it.
  bool is_kept() const;
  /// Whether all of `lanes` have it, with one value.
  bool is_same_in(LaneMask lanes) const;
  double number(int lane) const;
};

/// Those that are in scope once `step` has run, in the order of their declarations. Of two with one
/// name, only the inner one is there. `step` is one of the recording's own.
std::vector<VariableView> variables_after(const Recording& recording, const Step& step);

/// Where a lane's pointer points.
struct Pointee {
  const Array* array = nullptr;  ///< null for a null pointer, and for one to anything else
  std::int64_t index = 0;        ///< in what the pointer points to
};
Pointee pointee_of(const Recording& recording, const VariableView& pointer, int lane);

/// "42", "0.25", "true" or "in + 12", in full. The lane must have a value.
std::string value_text(const Recording& recording, const VariableView& variable, int lane);

}  // namespace wg::steps
