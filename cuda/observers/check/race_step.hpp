#pragma once

#include "observers/check/races.hpp"

namespace wg::check {

/// Checks one access of a warp against the history, and adds it.
class Races::Step {
 public:
  Step(Races& races, const Access& access, const Visit& visit);

  void run();

 private:
  /// Marks these lanes, whose bytes lie side by side, if the cells plainly have no other thread's
  /// marks that matter. False if each lane needs a closer look.
  bool mark_plainly(int first, int count);
  bool is_plainly_before(const Chunk& chunk, int plane, unsigned at, unsigned cells) const;
  void put_marks(Chunk& chunk, unsigned at, int first, int count);

  void check_lane(int lane);
  Order order_of(Mark mark) const;
  /// Whether two accesses are meant to be made at the same time.
  bool is_intended(const Visit& other) const;
  bool conflicts(Mark mark) const;
  void check_pair(Plane plane);
  /// A load or an atomic, of which many may be unordered.
  void share();
  void store();
  /// Whether the lane stores what `writer` stored, in every cell that has that mark.
  bool repeats(Mark writer) const;
  int distance(Mark mark) const;
  std::uint32_t value_at(std::uint32_t offset) const;

  std::uint32_t offset_in_hand() const;
  void note_agreement(int warp, int lane) const;
  /// Whether this lane has itself stored the value that it reads.
  bool has_agreed() const;
  void report(Cause cause, Mark mark);

  Races& races_;
  const Ordering& ordering_;
  const Access& access_;
  History& history_;
  Shadow& shadow_;
  const Visit visit_;
  const Semantics semantics_;
  const Plane own_;
  const Mark mark_;
  unsigned lane_shift_ = 0;  ///< a lane has 2 to the power of this cells
  unsigned lane_cells_ = 1;

  // The cell in hand.
  int lane_ = 0;
  Chunk* chunk_ = nullptr;
  unsigned cell_ = 0;

  std::vector<Fault> found_;
  LaneMask counted_ = 0;
};

}  // namespace wg::check
