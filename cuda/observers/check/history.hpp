// Shadow memory: who last wrote, read and atomically updated each word.
#pragma once

#include <deque>

#include "emulator/zeroed_bytes.hpp"
#include "observers/check/chunk.hpp"
#include "observers/check/ordering.hpp"

namespace wg::check {

/// The marks of one region. Only the chunks that are reached take room. Where those are many, the
/// older ones are packed.
class Shadow {
 public:
  /// Makes the cells as narrow as this access needs. It must come before `chunk_of`.
  void prepare(const Access& access) {
    if (region_ == nullptr || access.bytes % cell_bytes() != 0) lay_out(access);
    lanes_seen_ += lanes_in(access.lanes);
    kinds_seen_ |= 1U << static_cast<unsigned>(access.kind);
  }
  const Region& region() const { return *region_; }
  unsigned cell_shift() const { return cell_shift_; }
  unsigned cell_bytes() const { return 1U << cell_shift_; }

  /// `cell` counts from the region's start. The reference lasts until the next call.
  Chunk& chunk_of(std::uint32_t cell) {
    Chunk* chunk = table()[cell / Chunk::cell_count];
    return chunk != nullptr ? *chunk : add_chunk(cell / Chunk::cell_count);
  }
  /// Must hear of every store to global memory before it is made.
  void prepare_for_store(const Access& coming) {
    if (!packed_.empty()) unpack_all_of(coming);
  }
  bool is_empty() const { return used_ == 0; }
  /// Roughly.
  std::size_t bytes_taken() const {
    return packed_bytes_ +
           used_ * (sizeof(Chunk) + std::popcount(kinds_seen_) * sizeof(Chunk::Page));
  }
  /// `action` returns whether it has changed the chunk.
  template <class Action>
  void for_each_chunk(Action action) {
    for (std::size_t i = 0; i < used_; ++i) action(*chunks_[i]);
    for (Chunk chunk; chunk.number < packed_.size(); ++chunk.number) {
      if (!packed_[chunk.number]) continue;
      packed_[chunk.number].unpack(chunk, cells());
      if (action(chunk)) set_packed(chunk.number, {chunk, cells()});
    }
  }
  void forget();

 private:
  Chunk** table() const { return reinterpret_cast<Chunk**>(table_.data()); }
  Cells cells() const {
    const Allocation* allocation = region_->allocation;
    return {cell_bytes(), allocation != nullptr ? allocation->bytes.data() : nullptr};
  }
  void unpack_all_of(const Access& access);
  void lay_out(const Access& access);
  Chunk& add_chunk(std::uint32_t number);
  /// Returns its place, which is free then.
  [[gnu::noinline]] Chunk& pack_oldest();
  void set_packed(std::uint32_t number, PackedChunk chunk);

  const Region* region_ = nullptr;
  unsigned cell_shift_ = 2;
  emu::ZeroedBytes table_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::size_t used_ = 0;  ///< the chunks after these are spare
  std::size_t most_used_ = 0;
  std::size_t oldest_ = 0;
  std::vector<PackedChunk> packed_;  ///< by number, once there is one
  std::size_t packed_bytes_ = 0;
  unsigned kinds_seen_ = 0;  ///< a bit for each `AccessKind`
  std::int64_t lanes_seen_ = 0;
  std::int64_t unpackings_ = 0;
};

/// The shadows of one space, and the visits that their marks stand for.
class History {
 public:
  Shadow& shadow(const Region& region) { return shadows_[region]; }
  ByRegion<Shadow>& shadows() { return shadows_; }
  /// Lane 0's mark. Marks that are kept outside the shadows are void after this.
  Mark mark_of(const Visit& visit);
  const Visit& visit(Mark mark) const { return visits_[mark / warp_size - 1]; }
  /// Roughly.
  std::size_t bytes_taken();
  void forget();

 private:
  void drop_unmarked_visits();

  static constexpr std::size_t least_room = std::size_t{1} << 16;

  ByRegion<Shadow> shadows_;
  std::deque<Visit> visits_;        ///< which grow with no copy made
  std::size_t visit_count_ = 0;     ///< the rest are spare
  std::size_t room_ = least_room;   ///< for visits, until those that no mark stands for are dropped
  std::array<Mark, 512> latest_{};  ///< a guess for each of the low bits of an instruction's id
};

}  // namespace wg::check
