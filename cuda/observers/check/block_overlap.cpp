#include "observers/check/block_overlap.hpp"

namespace wg::check {
namespace {

using ByteBits = std::array<std::uint64_t, PlaneCount>;

constexpr unsigned bytes_per_word = 64;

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

/// Returns those of `bytes` that clash. A thread sets its own plane before it reads the others, so
/// of two that clash, one always sees the other.
inline std::uint64_t claim(ByteBits& word, int plane, std::uint64_t bytes) {
  if (bytes == 0) return 0;
  const std::atomic_ref own(word[plane]);
  std::uint64_t others = 0;
  if (plane == Writers) {
    others = own.fetch_add(bytes);  // this is one instruction, and carries only where they clash
  } else if ((own.load() & bytes) != bytes) {
    own |= bytes;
  }
  for (int other = 0; other < PlaneCount; ++other) {
    if (other != plane) others |= std::atomic_ref(word[other]).load();
  }
  return others & bytes;
}

}  // namespace

BlockOverlap::Uses::Uses(const Region& region)
    : bits((region.bytes / bytes_per_word + 1) * sizeof(ByteBits)) {}

BlockOverlap::Adder::Added BlockOverlap::Adder::add(Shadow& shadow, bool atomics_clash) {
  auto* words = reinterpret_cast<ByteBits*>(uses_[shadow.region()].bits.data());
  const unsigned shift = shadow.cell_shift();
  std::uint64_t clashes = 0;
  Added added;
  shadow.for_each_chunk([&](const Chunk& chunk) {
    // A byte that is in two planes clashes with every other use, as a written one does.
    auto [written, read, updated] = chunk.marked;
    const std::uint64_t mixed = (written & (read | updated)) | (read & updated);
    written |= mixed | (atomics_clash ? updated : 0);
    added.mixes_planes |= mixed != 0;
    added.written_bytes += std::popcount(written) << shift;
    const ByteBits cells{written, read & ~written, updated & ~written};
    ByteBits* first = words + (std::size_t{chunk.number} << shift);
    for (int plane = 0; plane < PlaneCount; ++plane) {
      for (unsigned part = 0; cells[plane] != 0 && part < shadow.cell_bytes(); ++part) {
        const std::uint64_t of_part = cells[plane] >> part * (bytes_per_word >> shift);
        clashes |= claim(first[part], plane, bits_of_bytes(of_part, shift));
      }
    }
    return false;
  });
  if (clashes != 0) overlap_.give_up();
  return added;
}

bool BlockOverlap::Adder::try_to_add(const Access& access, Plane plane) {
  auto* words = reinterpret_cast<ByteBits*>(uses_[*access.region].bits.data());
  std::uint64_t clashes = 0;
  for_each_run(access, [&](int first, int count) {
    const std::uint32_t end = access.offsets[first] + count * access.bytes;
    for (std::uint32_t at = access.offsets[first]; at < end;) {
      const unsigned some = std::min(end - at, bytes_per_word - at % bytes_per_word);
      clashes |=
          claim(words[at / bytes_per_word], plane, Chunk::bits_of(at % bytes_per_word, some));
      at += some;
    }
  });
  return clashes == 0;
}

}  // namespace wg::check
