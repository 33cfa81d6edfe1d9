#include "observers/check/block_overlap.hpp"

namespace wg::check {
namespace {

using ByteBits = std::array<std::uint64_t, PlaneCount>;

constexpr unsigned bytes_per_word = 64;
constexpr std::size_t words_per_lock = 64;

/// Repeats each of the low bits of `cells` for every byte of its cell.
inline std::uint64_t bits_of_bytes(std::uint64_t cells, unsigned cell_shift) {
  const std::uint64_t all = Chunk::bits_of(0, bytes_per_word >> cell_shift);
  cells &= all;
  if (cells == 0 || cells == all) return cells == 0 ? 0 : ~std::uint64_t{0};
  for (unsigned doubling = 0; doubling < cell_shift; ++doubling) {
    cells = (cells | cells << 16) & 0x0000'ffff'0000'ffff;
    cells = (cells | cells << 8) & 0x00ff'00ff'00ff'00ff;
    cells = (cells | cells << 4) & 0x0f0f'0f0f'0f0f'0f0f;
    cells = (cells | cells << 2) & 0x3333'3333'3333'3333;
    cells = (cells | cells << 1) & 0x5555'5555'5555'5555;
    cells |= cells << 1;
  }
  return cells;
}

}  // namespace

BlockOverlap::Uses::Uses(const Region& region)
    : bits((region.bytes / bytes_per_word + 1) * sizeof(ByteBits)) {}

void BlockOverlap::Adder::add(const Shadow& shadow, bool atomics_clash) {
  auto* words = reinterpret_cast<ByteBits*>(uses_[shadow.region()].bits.data());
  const unsigned shift = shadow.cell_shift();
  std::uint64_t clashes = 0;
  std::unique_lock<std::mutex> held;
  for (const std::unique_ptr<Chunk>& chunk : shadow.chunks()) {
    const std::size_t first = std::size_t{chunk->number} << shift;
    std::mutex& mutex = overlap_.locks_[first / words_per_lock % overlap_.locks_.size()].mutex;
    if (held.mutex() != &mutex) {
      held = {};
      held = std::unique_lock(mutex);
    }
    for (unsigned part = 0; part < shadow.cell_bytes(); ++part) {
      ByteBits own{};
      for (int plane = 0; plane < PlaneCount; ++plane) {
        own[plane] = bits_of_bytes(chunk->marked[plane] >> part * (bytes_per_word >> shift), shift);
      }
      if (atomics_clash) own[Writers] |= own[Updaters];
      if ((own[Writers] | own[Readers] | own[Updaters]) == 0) continue;
      ByteBits& theirs = words[first + part];
      clashes |= (own[Writers] & (theirs[Writers] | theirs[Readers] | theirs[Updaters])) |
                 (own[Readers] & (theirs[Writers] | theirs[Updaters])) |
                 (own[Updaters] & (theirs[Writers] | theirs[Readers]));
      for (int plane = 0; plane < PlaneCount; ++plane) theirs[plane] |= own[plane];
    }
  }
  if (clashes != 0) overlap_.give_up();
}

}  // namespace wg::check
