// From the jumps of the PTX back to the source's `if`s, loops and `?:`s. Nested `if`s that the
// compiler has merged into one jump are one condition. The PTX gives one place for a whole line, so
// where both arms are on the condition's line, the one that the jump falls through to is the first.
#pragma once

#include "ptx/kernel_code.hpp"

namespace wg::ptx {

/// What one way out of a jump means for the source's condition.
enum class Outcome : std::uint8_t {
  Skip,
  Take,       ///< into the code that it guards, or round the loop
  Undecided,  ///< a later jump decides, as after the first half of `a && b`
};

struct ConditionJump {
  const Instruction* instruction = nullptr;
  Place place;  ///< of the condition
  Outcome jumping = Outcome::Skip;
  Outcome falling_through = Outcome::Take;
  /// It is at the bottom of a loop whose test the source has at the top, so all that come here
  /// have taken the branch before.
  bool follows_body = false;
};

/// The jumps of the conditions whose outcome can differ between the lanes of a warp.
std::vector<ConditionJump> varying_conditions(const KernelCode& code,
                                              const std::vector<SourceFile>& files);

}  // namespace wg::ptx
