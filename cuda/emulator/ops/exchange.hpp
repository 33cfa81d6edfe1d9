#pragma once

#include "emulator/run/warp.hpp"

namespace wg::emu {

/// The operands and results of the lanes that meet in a shuffle, vote, match or reduction. They
/// may have come from different instructions.
struct Exchange {
  LaneMask lanes;
  LaneMask reading_absent;
  std::optional<int> bad_width;  ///< of a shuffle
  Lanes<std::uint8_t> sources;
  std::array<Lanes<std::uint32_t>, 4> in;   ///< the mask, then the operands
  std::array<Lanes<std::uint32_t>, 2> out;  ///< a value and a predicate
};

}  // namespace wg::emu
