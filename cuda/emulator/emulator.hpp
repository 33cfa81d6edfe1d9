// Runs PTX a warp at a time, on the real data.
#pragma once

#include <stop_token>

#include "emulator/device_memory.hpp"
#include "emulator/limits.hpp"
#include "emulator/observer.hpp"

namespace wg {

namespace emu {
struct LaunchState;
}

/// The kernel has something that the emulator lacks. `what()` names it in CUDA's words.
class Unsupported : public std::runtime_error {
 public:
  Unsupported(Place place, const std::string& what) : std::runtime_error(what), place(place) {}
  Place place;
};

/// The shortcuts change no result and no event. Tests turn them off to hold them to that.
enum class Shortcuts : std::uint8_t { All, None };

/// One legal launch of a plan, ready to run on `memory`. Both must outlive it. A kernel is decoded
/// once for as long as its module lives, so this is cheap to make. It is safe on any thread.
class PreparedLaunch {
 public:
  /// Runs `module` in place of the program's own where one is given, as for a slice.
  /// Throws `Unsupported`.
  PreparedLaunch(const Plan& plan, int pass, DeviceMemory& memory,
                 std::shared_ptr<const ptx::Module> module = nullptr,
                 Shortcuts shortcuts = Shortcuts::All);
  ~PreparedLaunch();

  const Plan& plan() const;
  int pass() const;
  const Launch& launch() const;
  const ptx::Module& module() const;
  const ptx::Function& kernel() const;
  /// The kernel, and then every function that it may call.
  std::vector<const ptx::Function*> functions() const;
  /// Whether it may call a function through a pointer, as a virtual call does.
  bool calls_pointers() const;
  /// Whether it uses `grid.sync()`. All of its blocks are then resident at once.
  bool syncs_grid() const;
  /// Whether it may call `malloc()` or `free()`.
  bool uses_heap() const;

  DeviceMemory& memory() const;
  /// As the kernel reads it.
  std::span<const std::byte> argument(int index) const;
  /// By id: the plan's buffers, the variables that the kernel names, its shared, local and
  /// parameter memory, and then whatever else its blocks have reached so far.
  std::vector<const Region*> regions() const;

 private:
  friend const emu::LaunchState& state_of(const PreparedLaunch& launch) { return *launch.state_; }
  std::unique_ptr<const emu::LaunchState> state_;
};

struct BlockRunResult {
  bool completed = false;         ///< or else a fault ended it, or it was asked to stop
  std::int64_t instructions = 0;  ///< one for each that a warp ran
  /// It was given up, since it waits for another block, which does not run beside it.
  bool waits_for_others = false;
};

/// The registers and the shared and local memory of one block at a time, for one thread.
class BlockRunner {
 public:
  explicit BlockRunner(const PreparedLaunch& launch);
  ~BlockRunner();

  /// The same memory gives the same events in the same order. It notices `stop` within
  /// a millisecond or so. The block runs alone, so it passes `grid.sync()` at once.
  BlockRunResult run(Index3 block, Observer& observer, const std::stop_token& stop = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct LaunchOptions {
  std::stop_token stop;
  /// Hears a share that rises to 1, on the calling thread, some times a second.
  std::function<void(double)> progress;
  std::span<const Index3> blocks;  ///< if there are any, only these run
};

/// Runs every block, on one thread for each observer; with one, they start in order. A kernel that
/// uses `grid.sync()` or the heap runs on one. A fault that ends a block ends the launch. True if
/// all blocks completed. An observer's exception passes through.
bool run_launch(const PreparedLaunch& launch, std::span<Observer* const> observers,
                const LaunchOptions& options = {});

}  // namespace wg
