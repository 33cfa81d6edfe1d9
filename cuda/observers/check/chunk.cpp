// A packed chunk has its size, and a byte that says which planes have no marks, some or all. For
// each plane there follow the bits of its marked cells, if only some are, and those cells' two
// words. Marks go as runs, since neighbouring cells mostly belong to neighbouring lanes.
#include "observers/check/chunk.hpp"

#include <cstring>
#include <tuple>

namespace wg::check {
namespace {

using Words = std::array<std::uint32_t, Chunk::cell_count>;
using PackedSize = std::uint16_t;

enum Marked : std::uint8_t { NoCell, SomeCells, EveryCell };
constexpr unsigned values_are_in_memory = 1U << 2 * PlaneCount;
constexpr std::uint64_t every_cell = ~std::uint64_t{0};

/// Along a run, the lane goes up after every cell, every second, every fourth, or never.
constexpr std::array<unsigned, 4> run_shifts{0, 1, 2, 6};
constexpr unsigned run_length_bits = 6;

struct Packer {
  template <class T>
  void put(T value, std::size_t bytes = sizeof(T)) {
    std::memcpy(&all[size], &value, sizeof value);
    size += bytes;
  }

  void put_runs(const Words& marks, unsigned count) {
    for (unsigned first = 0; first < count;) {
      unsigned longest = 0;
      unsigned best = 0;
      for (unsigned form = 0; form < run_shifts.size(); ++form) {
        unsigned length = 1;
        while (first + length < count &&
               marks[first + length] == marks[first] + (length >> run_shifts[form])) {
          ++length;
        }
        if (length > longest) std::tie(longest, best) = std::pair(length, form);
      }
      put(static_cast<std::uint8_t>(best << run_length_bits | (longest - 1)));
      put(marks[first]);
      first += longest;
    }
  }

  /// Room for a run in every cell.
  std::array<std::uint8_t, std::size_t{PlaneCount} * 2 * Chunk::cell_count * 6> all;
  std::size_t size = sizeof(PackedSize);
};

struct Unpacker {
  template <class T>
  T take() {
    T value;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  }

  std::uint32_t take_value(unsigned bytes) {
    return bytes == 4 ? take<std::uint32_t>() : bytes == 2 ? take<std::uint16_t>() : *next++;
  }

  void take_runs(Words& marks, unsigned count) {
    for (unsigned first = 0; first < count;) {
      const unsigned head = take<std::uint8_t>();
      const unsigned length = head % (1U << run_length_bits) + 1;
      const unsigned shift = run_shifts[head >> run_length_bits];
      const auto mark = take<Mark>();
      for (unsigned i = 0; i < length; ++i) marks[first + i] = mark + (i >> shift);
      first += length;
    }
  }

  const std::uint8_t* next;
};

/// The words of the `cells`, side by side.
Words gathered(const Words& words, std::uint64_t cells) {
  if (cells == every_cell) return words;
  Words some{};
  for (unsigned i = 0; cells != 0; cells &= cells - 1) some[i++] = words[std::countr_zero(cells)];
  return some;
}

/// The reverse, in place.
void spread_out(Words& words, std::uint64_t cells) {
  for (int i = cells == every_cell ? 0 : std::popcount(cells); i > 0;) {
    const int cell = std::bit_width(cells) - 1;
    words[cell] = words[--i];
    cells ^= std::uint64_t{1} << cell;
  }
}

/// Those of the written cells, side by side.
Words values_in_memory(const Chunk& chunk, Cells of_region) {
  const std::byte* first =
      of_region.memory + std::size_t{chunk.number} * Chunk::cell_count * of_region.bytes;
  Words values{};
  std::uint32_t* next = values.data();
  for (std::uint64_t cells = chunk.marked[Writers]; cells != 0; cells &= cells - 1) {
    const std::byte* cell = first + std::size_t{of_region.bytes} * std::countr_zero(cells);
    *next++ = Unpacker{reinterpret_cast<const std::uint8_t*>(cell)}.take_value(of_region.bytes);
  }
  return values;
}

}  // namespace

PackedChunk::PackedChunk(const Chunk& chunk, Cells of_region) {
  static_assert(std::endian::native == std::endian::little);
  Packer packer;
  unsigned planes = 0;
  for (int plane = 0; plane < PlaneCount; ++plane) {
    const std::uint64_t cells = chunk.marked[plane];
    planes |= (cells == 0 ? NoCell : cells == every_cell ? EveryCell : SomeCells) << 2 * plane;
  }
  const bool needs_values = chunk.marked[Writers] != 0 &&
                            (of_region.memory == nullptr ||
                             values_in_memory(chunk, of_region) !=
                                 gathered(chunk.pages[Writers]->second, chunk.marked[Writers]));
  packer.put(static_cast<std::uint8_t>(planes | (needs_values ? 0 : values_are_in_memory)));
  for (int plane = 0; plane < PlaneCount; ++plane) {
    const std::uint64_t cells = chunk.marked[plane];
    if (cells == 0) continue;
    if (cells != every_cell) packer.put(cells);
    const unsigned count = std::popcount(cells);
    packer.put_runs(gathered(chunk.pages[plane]->latest, cells), count);
    const Words second = gathered(chunk.pages[plane]->second, cells);
    if (plane != Writers) {
      packer.put_runs(second, count);
    } else if (needs_values) {
      for (unsigned i = 0; i < count; ++i) packer.put(second[i], of_region.bytes);
    }
  }
  const auto size = static_cast<PackedSize>(packer.size);
  std::memcpy(packer.all.data(), &size, sizeof size);
  bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  std::memcpy(bytes_.get(), packer.all.data(), size);
}

std::size_t PackedChunk::size() const {
  return bytes_ ? Unpacker{bytes_.get()}.take<PackedSize>() + alignof(std::max_align_t) : 0;
}

void PackedChunk::unpack(Chunk& chunk, Cells of_region) const {
  Unpacker from{bytes_.get() + sizeof(PackedSize)};
  const unsigned planes = from.take<std::uint8_t>();
  chunk.marked = {};
  for (int plane = 0; plane < PlaneCount; ++plane) {
    const unsigned marked = planes >> 2 * plane & 3;
    if (marked == NoCell) continue;
    const std::uint64_t cells = marked == EveryCell ? every_cell : from.take<std::uint64_t>();
    const unsigned count = std::popcount(cells);
    Chunk::Page& page = chunk.mark(plane, cells);
    from.take_runs(page.latest, count);
    if (plane != Writers) {
      from.take_runs(page.second, count);
    } else if ((planes & values_are_in_memory) != 0) {
      page.second = values_in_memory(chunk, of_region);
    } else {
      for (unsigned i = 0; i < count; ++i) page.second[i] = from.take_value(of_region.bytes);
    }
    spread_out(page.latest, cells);
    spread_out(page.second, cells);
  }
}

}  // namespace wg::check
