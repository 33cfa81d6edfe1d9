#pragma once

#include <cstring>

#include "emulator/ops/lanewise.hpp"

#define WG_EACH_GROUP _Pragma("GCC unroll 4")

namespace wg::emu {

using EightWords [[gnu::vector_size(32)]] = U32;
using FourWides [[gnu::vector_size(32)]] = U64;

inline constexpr EightWords lane_in_group{0, 1, 2, 3, 4, 5, 6, 7};

/// Gives every element `value`. A scalar in a vector's expression would do the same, but the
/// compiler takes that apart before it knows which vectors the processor has.
template <class Vector, class T>
void spread(Vector& vector, T value) {
  std::array<T, sizeof(Vector) / sizeof(T)> all;
  for (T& one : all) one = value;
  std::memcpy(&vector, &all, sizeof vector);
}

/// Where a warp's lanes are, in bytes from the first lane, which is the lowest. All are aligned.
/// It is kept in a narrow register.
struct Pattern {
  /// More than any region has, for lanes that follow no pattern.
  static constexpr U64 irregular = U64{1} << 62;

  U64 first;        ///< the first lane's index, times the scale
  U32 first_index;  ///< where that is narrow
  U64 span;         ///< up to the highest lane
  U64 step;         ///< from one lane of a group to the next
  std::array<U64, group_count> starts;
};

static_assert(sizeof(Pattern) <= slot_bytes(false));

}  // namespace wg::emu
