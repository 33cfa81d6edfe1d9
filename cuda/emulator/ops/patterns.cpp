// Ops that find the pattern of a warp's addresses, for the quick accesses that follow.
#include "emulator/ops/patterns.hpp"

namespace wg::emu {
namespace {

bool has_any_bit(const FourWides& bits) {
  const FourWides both = bits | __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return (both[0] | both[1]) != 0;
}

bool has_even_steps(const U32* values, U32 step) {
  EightWords steps;
  spread(steps, step);
  steps *= lane_in_group;
  const auto* groups = reinterpret_cast<const EightWords*>(values);
  EightWords wrong{};
  WG_EACH_GROUP
  for (int g = 0; g < group_count; ++g) {
    EightWords start;
    spread(start, values[g * group_size]);
    wrong |= groups[g] ^ (start + steps);
  }
  return !has_any_bit(reinterpret_cast<const FourWides&>(wrong));
}

bool has_even_steps(const U64* values, U64 step) {
  constexpr U64 all = ~U64{0};
  FourWides one;
  spread(one, step);
  const FourWides two = one + one;
  const FourWides low = (FourWides{0, all, 0, all} & one) + (FourWides{0, 0, all, all} & two);
  const FourWides high = low + two + two;
  const auto* halves = reinterpret_cast<const FourWides*>(values);
  FourWides wrong{};
  WG_EACH_GROUP
  for (int g = 0; g < group_count; ++g) {
    FourWides start;
    spread(start, values[g * group_size]);
    wrong |= (halves[2 * g] ^ (start + low)) | (halves[2 * g + 1] ^ (start + high));
  }
  return !has_any_bit(wrong);
}

/// Inactive lanes count too. As a rule they have worked out their addresses like the others.
template <class T, bool IsScaled>
void find_pattern(Warp& warp, const Op& op) {
  const T* values = warp.lanes<T>(op.in[0]);
  const U64 scale = IsScaled ? op.scale : 1;
  const T first = values[0];
  const T step = values[1] - first;
  const T second = values[group_size] - first;
  const T third = values[2 * group_size] - first;
  const T fourth = values[3 * group_size] - first;
  const T any_bits = step | second | third | fourth;
  // This keeps the products below from overflowing.
  const bool is_regular = any_bits >> 27 == 0 &&
                          ((any_bits | first) * scale & (op.bytes - 1U)) == 0 &&
                          has_even_steps(values, step);
  const U64 span = std::max(std::max(second, third), fourth) + U64{group_size - 1} * step;
  // The output may be the register of the input.
  Pattern& pattern = *warp.lanes<Pattern>(op.out[0]);
  pattern.first = first * scale;
  if (sizeof(T) == 4) pattern.first_index = first;
  pattern.span = is_regular ? span * scale : Pattern::irregular;
  pattern.step = step * scale;
  pattern.starts[0] = 0;
  pattern.starts[1] = second * scale;
  pattern.starts[2] = third * scale;
  pattern.starts[3] = fourth * scale;
}

}  // namespace

const Operation& pattern_operation(bool is_wide, bool is_scaled) {
  static const Operation narrow{fastest<find_pattern<U32, true>>()};
  static const Operation wide{fastest<find_pattern<U64, true>>()};
  static const Operation pointer{fastest<find_pattern<U64, false>>()};
  return !is_wide ? narrow : is_scaled ? wide : pointer;
}

}  // namespace wg::emu
