// What the memory system makes of one warp's request.
#pragma once

#include "kernel/record.hpp"

namespace wg {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

/// In 32-byte sectors for global memory, in wavefronts for shared memory.
struct Cost {
  int actual = 0;
  int least = 0;  ///< for the same bytes, ideally placed
};

Cost cost_of(const Request& request);

constexpr bool has_lane(std::uint32_t mask, int lane) {
  return (mask >> lane & 1U) != 0;
}

}  // namespace wg
