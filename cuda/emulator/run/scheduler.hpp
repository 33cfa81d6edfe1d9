// Runs a block: which warp goes next, which of its lanes, and what ends each segment.
#pragma once

#include <stop_token>

#include "emulator/run/launch_state.hpp"

namespace wg::emu {

enum class Outcome : std::uint8_t {
  Completed,
  Ended,    ///< by a fault, or because it was asked to stop
  Waiting,  ///< every thread that can run polls global memory, and changes nothing
};

class Scheduler {
 public:
  Scheduler(const LaunchState& launch, BlockState& block, std::span<Warp> warps)
      : launch_(launch), code_(*launch.code), block_(block), warps_(warps) {}

  /// At the kernel's start, for the lanes that are `alive`.
  void start();
  /// It runs for at least `patience` steps before it says that it is waiting.
  Outcome run(const std::stop_token& stop, std::int64_t patience);
  /// Whether the latest `run` did anything but poll.
  bool has_progressed() const { return has_progressed_; }
  /// Lanes are counted only while some event is wanted.
  const BlockWork& work() const { return work_; }
  /// Ends a block that is waiting for what will never come.
  void end_in_deadlock(std::string text);

 private:
  // scheduler.cpp
  // These are compiled twice, so that a run that nobody hears tests nothing for observers.
  template <bool IsHeard>
  Outcome run_rounds(const std::stop_token& stop, std::int64_t patience);
  template <bool IsHeard>
  void run_turn(Warp& warp);
  /// Runs the last of `Warp::ready` for as long as its lanes stay together and come first.
  /// `IsWhole` says that no other lanes of the warp are left.
  template <bool IsHeard, bool IsWhole>
  void run_path(Warp& warp);
  template <bool IsHeard>
  void run_ops(Warp& warp, const Segment& segment, const std::vector<Op>& ops);
  /// Notes what the budget asks for. False if it is used up, which ends the block.
  bool heed_budget(const Warp& warp);
  void run_ops_by_line(Warp& warp, const Segment& segment, std::span<const Op> ops);
  void end_segment(Warp& warp, const Path& path);
  void jump_by_index(Warp& warp, const Path& path);
  /// The lanes of `from` will go along `edge`.
  void follow(Warp& warp, const Path& from, const Edge& edge);
  /// True if the lanes seem to wait for others, which should run first.
  bool note_jump_back(Warp& warp, const Path& from, const Edge& edge);
  void exit_lanes(Warp& warp, LaneMask lanes);
  void end_block(const RunFault& fault);

  // barriers.cpp
  void tell_arrival(const Warp& warp, const Path& path, int barrier, int threads) const;
  /// For when nothing else can run. False if no thread is at a barrier of the whole block.
  bool release_barrier();
  /// Counts the warp at its named barrier if all of its lanes have come.
  void count_at_named_barrier(Warp& warp);
  void release_named_barrier(int number);
  /// For when nothing else can run. False if no thread is at a named barrier.
  bool settle_named_barriers();
  /// Gives the result of a `bar.red`, and makes the lanes ready.
  void pass_barrier(Warp& warp, Paths& paths, int threads, int ayes);

  // warp_sync.cpp
  /// Lets go on each group of waiting lanes that has all which its masks name.
  void complete_syncs(Warp& warp);
  /// The same for the group of one of `Warp::syncing`. With `anyway` it need not be whole.
  bool complete_sync(Warp& warp, std::size_t first, bool anyway);
  void exchange(Warp& warp, std::span<const Path> paths);

  // calls.cpp
  void call(Warp& warp, const Path& path, int routine);
  void call_pointers(Warp& warp, const Path& path);
  void return_from_call(Warp& warp, const Path& path);
  void hold_words(const Warp& warp, std::span<const Slot> from);
  void put_words(const Warp& warp, std::span<const Slot> to, LaneMask lanes) const;

  struct NamedBarrier {
    int expected = 0;  ///< threads, where each warp counts as 32
    int warps = 0;
    std::uint32_t waiting_warps = 0;  ///< a bit for each
    int threads = 0;                  ///< this and the next: for a `bar.red`
    int ayes = 0;
  };

  const LaunchState& launch_;
  const Code& code_;
  BlockState& block_;
  std::span<Warp> warps_;
  BlockWork work_;
  std::int64_t turn_end_ = 0;
  bool is_budget_low_ = false;  ///< in this turn
  bool has_ended_ = false;
  bool has_progressed_ = false;
  bool is_idle_ = false;                 ///< in this round of turns, the warps have only polled
  bool waits_at_named_barrier_ = false;  ///< or some warp of this block has
  std::array<NamedBarrier, 16> named_barriers_{};
  /// The outermost loop that went round while the budget was low, and its order.
  std::optional<std::pair<std::int64_t, RunFault>> endless_loop_;
  std::vector<Path> group_;
  std::vector<Lanes<std::uint64_t>> words_;
  std::int64_t saved_bytes_ = 0;
};

/// Puts lanes among those that are ready, with any that are at the same place.
void make_ready(Warp& warp, int call, LaneMask lanes, const Edge& edge);

}  // namespace wg::emu
