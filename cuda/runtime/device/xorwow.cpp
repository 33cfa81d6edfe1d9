#include "runtime/device/xorwow.hpp"

#include <bit>

namespace wg::runtime {
namespace {

constexpr std::uint32_t xorwow_counter_step = 362437;
constexpr std::size_t xorwow_count = 4096;

using XorwowWords = decltype(Xorwow::words);

/// A number of steps. The words change linearly, so this holds what becomes of each single bit.
struct XorwowJump {
  std::array<XorwowWords, 160> images{};

  XorwowWords operator()(const XorwowWords& words) const {
    XorwowWords result{};
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (std::uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
        const XorwowWords& image = images[32 * word + std::countr_zero(bits)];
        for (std::size_t i = 0; i < result.size(); ++i) result[i] ^= image[i];
      }
    }
    return result;
  }
};

/// Entry `n` takes 2^n steps, up to the distance between two generators.
const std::vector<XorwowJump>& xorwow_jumps() {
  static const std::vector<XorwowJump> all = [] {
    std::vector<XorwowJump> jumps(68);
    for (std::size_t bit = 0; bit < 160; ++bit) {
      Xorwow single;
      single.words.at(bit / 32) = 1U << bit % 32;
      single.next();
      jumps[0].images[bit] = single.words;
    }
    for (std::size_t n = 1; n < jumps.size(); ++n) {
      for (std::size_t bit = 0; bit < 160; ++bit)
        jumps[n].images[bit] = jumps[n - 1](jumps[n - 1].images[bit]);
    }
    return jumps;
  }();
  return all;
}

}  // namespace

std::uint32_t Xorwow::next() {
  const std::uint32_t mixed = words[0] ^ words[0] >> 2;
  words = {words[1], words[2], words[3], words[4], words[4] ^ words[4] << 4 ^ mixed ^ mixed << 1};
  counter += xorwow_counter_step;
  return words[4] + counter;
}

XorwowTurns::XorwowTurns(std::uint64_t seed, std::uint64_t offset) : turn_(offset % xorwow_count) {
  // These are the numbers that `curand_init` mixes with a seed.
  const std::uint32_t low = 1099087573U * (static_cast<std::uint32_t>(seed) ^ 0xaad26b49U);
  const std::uint32_t high = 2591861531U * (static_cast<std::uint32_t>(seed >> 32) ^ 0xf7dcefddU);
  const std::uint64_t rounds = offset / xorwow_count;
  Xorwow generator{
      {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low},
      6615241U + low + high + xorwow_counter_step * static_cast<std::uint32_t>(rounds)};
  for (int bit = 0; bit < 64; ++bit) {
    if ((rounds >> bit & 1) != 0) generator.words = xorwow_jumps()[bit](generator.words);
  }
  for (std::size_t i = 0; i < xorwow_count; ++i) {
    generators_.push_back(generator);
    if (i < turn_) generators_.back().next();
    generator.words = xorwow_jumps().back()(generator.words);
  }
}

Xorwow& XorwowTurns::next_turn() {
  Xorwow& generator = generators_[turn_];
  turn_ = (turn_ + 1) % xorwow_count;
  return generator;
}

}  // namespace wg::runtime
