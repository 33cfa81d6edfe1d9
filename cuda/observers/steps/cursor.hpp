// A position in a recording, and all that holds there.
#pragma once

#include "observers/steps/recording.hpp"

namespace wg::steps {

/// A position in the source's terms, which means much the same after an edit or another compiler.
struct Bookmark {
  int warp = 0;  ///< the one that is followed
  int line = 0;  ///< of the main file; 0 is before the block starts
  /// The warp's nth step on that line, from 1. With 0, its first with a fault, or else its first.
  int visit = 0;
  int after = 0;  ///< further moves by line, which other warps or other files take
  bool together = false;
  bool operator==(const Bookmark&) const = default;
};

enum class Stride : std::uint8_t {
  Line,     ///< the followed warp's; while that waits, another warp's whole turn
  Turn,     ///< see `Order::Entry`
  Barrier,  ///< to where all warps wait at one
  Fault,    ///< which also follows the warp at fault
  /// To the followed warp's next one or, where it comes to none at all, to that of another warp.
  Breakpoint,
};

struct WarpView {
  enum class State : std::uint8_t { Running, Waiting, Done };
  State state = State::Running;
  const Step* step = nullptr;  ///< the last that it has run, if any
  LaneMask waiting = 0;
  LaneMask exited = 0;
};

struct CellRun {
  std::int64_t first = 0;
  std::int64_t count = 0;
  bool operator==(const CellRun&) const = default;
};

struct ArrayView {
  std::vector<std::byte> contents;  ///< of a shared array
  // Each list is in order, and its runs lie apart.
  std::vector<CellRun> read;  ///< of global memory only
  std::vector<CellRun> written;
  std::vector<CellRun> just_read;  ///< this and the next: in the move that leads here
  std::vector<CellRun> just_written;
};

std::int64_t cells_in(std::span<const CellRun> runs);

struct Moment {
  std::vector<WarpView> warps;
  std::vector<ArrayView> arrays;     ///< as `Recording::arrays`
  const Step* step = nullptr;        ///< the last that any warp has run
  const StepFault* fault = nullptr;  ///< of that step
  int phase = 0;
  bool is_together = false;  ///< or else the warps take turns here
};

/// What each array holds after the first `count` steps of `order`, the last `recent` of which
/// count as just run.
std::vector<ArrayView> arrays_after(const Recording& recording, const Order& order, int count,
                                    int recent = 0);

class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const Recording> recording, const Bookmark& bookmark = {});

  const Recording& recording() const { return *recording_; }
  const Order& order() const { return together_ ? recording_->together : recording_->one_by_one; }
  int warp() const { return warp_; }
  /// How many steps of the order have been run.
  int position() const { return stops_[stop_]; }
  bool at_end() const { return stop_ + 1 == std::ssize(stops_); }
  /// The positions at which all warps wait at a barrier, and those just after a fault.
  const std::vector<int>& barriers() const { return barriers_; }
  const std::vector<int>& faults() const { return faults_; }

  /// What the recording lacks gives way to the nearest that it has.
  void go_to(const Bookmark& bookmark);
  Bookmark bookmark() const;
  /// To the first position from `position` on that a move by line comes to.
  void seek(int position);
  /// With no barrier that way it goes to the end or the start, and with no fault it stays.
  void move(Stride stride, bool forwards);

  /// Lines of the main file. A warp is at one once it has run that line.
  void set_breakpoints(std::vector<int> lines) { breakpoints_ = std::move(lines); }
  bool is_at_breakpoint() const { return position() > 0 && breaks_at(position(), warp_); }

  // These two follow the thread's warp, and return the thread. With none, the cursor stays.
  /// To where the block shows this fault of the whole launch: where it meets it too, or else where
  /// the thread makes that access, or else where the thread first runs that line.
  std::optional<int> go_to_fault(const Finding& fault);
  /// To the last store so far to that byte of an array. Where there has been none, to the block's
  /// last.
  std::optional<int> go_to_writer(int array, std::int64_t offset);

  Moment moment() const;

 private:
  const Step& step_before(int position) const;
  const StepFault* fault_before(int position) const;
  void follow(int warp, bool together);
  int position_of(int line, int visit) const;
  /// `warp` is -1 for any.
  bool breaks_at(int position, int warp) const;
  void move_to_breakpoint(bool forwards);
  /// Follows the thread's warp to that position, and returns the thread.
  int land(int position, int thread);
  int last_position() const { return static_cast<int>(order().entries.size()); }

  std::shared_ptr<const Recording> recording_;
  int warp_ = -1;
  bool together_ = false;
  std::vector<int> stops_, turns_, barriers_, faults_;  ///< positions, in order
  std::vector<int> breakpoints_;
  int stop_ = 0;
};

}  // namespace wg::steps
