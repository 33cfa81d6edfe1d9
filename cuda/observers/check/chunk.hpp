#pragma once

#include <array>
#include <bit>
#include <memory>

#include "core/geometry.hpp"

namespace wg::check {

/// One lane of one of a history's visits; 0 for none.
using Mark = std::uint32_t;

constexpr int lane_of(Mark mark) {
  return static_cast<int>(mark % warp_size);
}

enum Plane : std::uint8_t { Writers, Readers, Updaters, PlaneCount };

/// The marks of neighbouring cells. A cell is a word, or less where the region has narrower
/// accesses.
struct Chunk {
  static constexpr unsigned cell_count = 64;
  struct Page {
    std::array<Mark, cell_count> latest;
    /// What a writer stored. A cell keeps a second reader or updater here, so that one of the two
    /// is another thread's.
    std::array<std::uint32_t, cell_count> second;
  };

  static constexpr std::uint64_t bits_of(unsigned first, unsigned count) {
    return ~std::uint64_t{0} >> (cell_count - count) << first;
  }
  bool has(int plane, unsigned cell) const { return (marked[plane] >> cell & 1) != 0; }
  Mark latest(int plane, unsigned cell) const {
    return has(plane, cell) ? pages[plane]->latest[cell] : 0;
  }
  std::uint32_t second(int plane, unsigned cell) const {
    return has(plane, cell) ? pages[plane]->second[cell] : 0;
  }
  /// The caller must fill in those of `cells` that were not marked.
  Page& mark(int plane, std::uint64_t cells) {
    if (!pages[plane]) pages[plane] = std::make_unique_for_overwrite<Page>();
    marked[plane] |= cells;
    return *pages[plane];
  }

  std::uint32_t number = 0;
  std::array<std::uint64_t, PlaneCount> marked{};  ///< a bit for each cell
  std::array<std::unique_ptr<Page>, PlaneCount> pages;
};

/// The memory that a region's cells stand for.
struct Cells {
  unsigned bytes = 4;  ///< of each
  /// Where this is given, a packed chunk leaves out the stored values that it still holds. The
  /// chunk must then be unpacked before those change.
  const std::byte* memory = nullptr;
};

/// A chunk in far less room, for one that has not been reached lately.
class PackedChunk {
 public:
  PackedChunk() = default;
  PackedChunk(const Chunk& chunk, Cells of_region);

  explicit operator bool() const { return bytes_ != nullptr; }
  /// With what the heap adds.
  std::size_t size() const;
  /// The chunk must have its number already.
  void unpack(Chunk& chunk, Cells of_region) const;

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;
};

}  // namespace wg::check
