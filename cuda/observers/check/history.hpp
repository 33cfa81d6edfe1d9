// Shadow memory: who last wrote, read and atomically updated each word.
#pragma once

#include "emulator/zeroed_bytes.hpp"
#include "observers/check/ordering.hpp"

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

/// The marks of one region. Only the chunks that are reached take room.
class Shadow {
 public:
  /// Makes the cells as narrow as this access needs. It must come before `chunk_of`.
  void prepare(const Access& access) {
    if (region_ == nullptr || access.bytes % cell_bytes() != 0) lay_out(access);
  }
  const Region& region() const { return *region_; }
  unsigned cell_shift() const { return cell_shift_; }
  unsigned cell_bytes() const { return 1U << cell_shift_; }

  /// `cell` counts from the region's start.
  Chunk& chunk_of(std::uint32_t cell) {
    Chunk* chunk = table()[cell / Chunk::cell_count];
    return chunk != nullptr ? *chunk : add_chunk(cell / Chunk::cell_count);
  }
  std::span<const std::unique_ptr<Chunk>> chunks() const { return {chunks_.data(), used_}; }
  void forget();

 private:
  Chunk** table() const { return reinterpret_cast<Chunk**>(table_.data()); }
  void lay_out(const Access& access);
  Chunk& add_chunk(std::uint32_t number);

  const Region* region_ = nullptr;
  unsigned cell_shift_ = 2;
  emu::ZeroedBytes table_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::size_t used_ = 0;  ///< the chunks after these are spare
};

/// The shadows of one space, and the visits that their marks stand for.
class History {
 public:
  Shadow& shadow(const Region& region) { return shadows_[region]; }
  ByRegion<Shadow>& shadows() { return shadows_; }
  /// Lane 0's mark. Marks that are kept outside the shadows are void after this.
  Mark mark_of(const Visit& visit);
  const Visit& visit(Mark mark) const { return visits_[mark / warp_size - 1]; }
  void forget();

 private:
  void drop_unmarked_visits();

  static constexpr std::size_t least_room = std::size_t{1} << 16;

  ByRegion<Shadow> shadows_;
  std::vector<Visit> visits_;
  std::size_t room_ = least_room;   ///< for visits, until those that no mark stands for are dropped
  std::array<Mark, 512> latest_{};  ///< a guess for each of the low bits of an instruction's id
};

}  // namespace wg::check
