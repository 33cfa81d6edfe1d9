// Marsaglia's XORWOW generator, seeded and shared out as cuRAND's host calls do it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace wg::runtime {

struct Xorwow {
  std::array<std::uint32_t, 5> words{};
  std::uint32_t counter = 0;

  std::uint32_t next();
};

/// 4,096 generators that start 2^67 steps apart. They take turns to give one result each.
class XorwowTurns {
 public:
  /// `offset` counts the turns that are skipped, as if each took one step.
  XorwowTurns(std::uint64_t seed, std::uint64_t offset);

  Xorwow& next_turn();

 private:
  std::vector<Xorwow> generators_;
  std::size_t turn_ = 0;
};

}  // namespace wg::runtime
