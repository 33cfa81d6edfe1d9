// Shadow memory: who last wrote, read and atomically updated each byte.
#pragma once

#include "emulator/zeroed_bytes.hpp"
#include "observers/check/ordering.hpp"

namespace wg::check {

/// One lane of one of a history's visits.
using Mark = std::uint32_t;

constexpr int lane_of(Mark mark) {
  return static_cast<int>(mark % warp_size);
}

/// A byte keeps two readers and two atomics, so that one of them is another thread's.
enum Plane : std::uint8_t { Writer, Reader, OtherReader, Updater, OtherUpdater, PlaneCount };

/// The marks of one region. A page of them costs nothing until it is written.
class Shadow {
 public:
  /// Null where it has never been marked.
  Mark* find(int plane) const { return reinterpret_cast<Mark*>(planes_[plane].data()); }
  Mark* open(int plane);
  /// What each byte's writer stored.
  std::byte* values();
  /// Must come before `open` and `values`.
  void cover(const Access& access);
  /// The part of a plane that may have marks.
  std::span<Mark> used(int plane) const;

 private:
  std::size_t bytes_ = 0;
  std::size_t low_ = SIZE_MAX;
  std::size_t high_ = 0;
  std::array<emu::ZeroedBytes, PlaneCount> planes_;
  emu::ZeroedBytes values_;
};

/// The shadows of one space, and the visits that their marks stand for.
class History {
 public:
  Shadow& shadow(const Region& region) { return shadows_[region]; }
  /// Lane 0's mark. Marks that are kept outside the shadows are void after this.
  Mark mark_of(const Visit& visit);
  bool knows(Mark mark) const { return mark >= first_; }
  const Visit& visit(Mark mark) const { return visits_[(mark - first_) / warp_size]; }
  /// Voids every mark, in constant time.
  void forget();

 private:
  void drop_unmarked_visits();

  static constexpr std::size_t least_room = std::size_t{1} << 16;

  ByRegion<Shadow> shadows_;
  std::vector<Visit> visits_;
  Mark first_ = warp_size;          ///< the mark of `visits_[0]`
  std::size_t room_ = least_room;   ///< for visits, until those that no mark stands for are dropped
  std::array<Mark, 512> latest_{};  ///< by the low bits of an instruction's id
};

}  // namespace wg::check
