// One block's run, as steps that can be gone through in either direction.
#pragma once

#include <limits>

#include "core/finding.hpp"
#include "emulator/emulator.hpp"
#include "ptx/source_variables.hpp"

namespace wg::steps {

/// A buffer, a variable or a `__shared__` array, as the source sees it.
struct Array {
  std::string name;
  ptx::Space space = ptx::Space::Global;
  int buffer = -1;  ///< in `Plan::buffers`, where it is one
  Scalar scalar = Scalar::U8;
  int element_bytes = 1;  ///< of what the source indexes
  int cell_bytes = 1;     ///< of what is drawn: an element, or a picture's pixel
  std::int64_t cells = 0;
  std::int64_t columns = 0;  ///< 0 where it has no rows
  bool has_two_indices = false;
  std::uint32_t start = 0;    ///< in the block's shared memory
  std::uint64_t address = 0;  ///< of one in global or constant memory
  /// The cells from `first_reached` up to `end_reached` hold all that the block reaches.
  std::int64_t first_reached = 0;
  std::int64_t end_reached = 0;
  /// Of the finite values that the block stores to a shared array.
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;

  bool is_shared() const { return space == ptx::Space::Shared; }
  bool is_reached() const { return end_reached > first_reached; }
  /// Not a constant, nor a table that the compiler made.
  bool is_drawn() const {
    return is_reached() && space != ptx::Space::Constant && !name.starts_with("_Z");
  }
  int bank_at(std::int64_t offset) const;
  /// "tile[3][5]" or "in[4712]".
  std::string element_at(std::int64_t offset) const;
};

/// One load, store or atomic of the source, for a warp. An element that the compiler moves in
/// pieces is one touch.
struct Touch {
  int array = 0;  ///< in `Recording::arrays`
  AccessKind kind = AccessKind::Load;
  Scalar scalar = Scalar::U8;
  LaneMask lanes = 0;
  unsigned bytes = 0;  ///< for each lane
  std::array<std::uint32_t, warp_size> offsets{};
  std::size_t data = 0;  ///< in `Recording::data`: `bytes` for each of the 32 lanes
};

/// One warp runs one source line with one set of lanes. Each turn of a loop is a step of its own.
struct Step {
  int warp = 0;
  int file = 0;
  int line = 0;
  int phase = 0;  ///< how many barriers the block has passed
  LaneMask lanes = 0;
  LaneMask arriving = 0;  ///< at a barrier
  LaneMask exiting = 0;
  int first_touch = 0;
  int touch_count = 0;
  int first_instruction = 0;  ///< this and the next: ids, which say what is in scope
  int last_instruction = 0;
};

/// Some lanes of a warp give a variable a value.
struct Assignment {
  int step = 0;
  int variable = 0;  ///< in `Recording::variables`
  LaneMask lanes = 0;
  bool only_moves = false;  ///< see `ptx::Probe::Kind::Moves`
  std::size_t data = 0;     ///< in `Recording::assigned`: a value for each of the 32 lanes
};

struct StepFault {
  int step = 0;
  int thread = 0;
  FindingKind kind = FindingKind::Error;
  std::string message;
  int line = 0;  ///< this and the next: as in its `Finding`
  int other_line = 0;
};

/// Steps in an order that the block could run them in, with the same values.
struct Order {
  struct Entry {
    int step = 0;
    /// A turn is one warp's run up to a barrier, or else one line of every warp.
    bool ends_turn = false;
    bool is_together = false;  ///< the turn is of the second kind
  };
  std::vector<Entry> entries;
};

struct Limits {
  std::size_t steps = 300'000;
  std::size_t touch_bytes = std::size_t{80} << 20;
  std::size_t faults = 2000;
};

struct Recording {
  ProgramPtr program;
  Launch launch;
  Place start;  ///< of the kernel
  Index3 block;
  std::vector<Array> arrays;  ///< by `Region::id`
  std::vector<Step> steps;    ///< as the emulator ran them
  std::vector<Touch> touches;
  std::vector<std::byte> data;
  std::vector<ptx::SourceVariable> variables;        ///< none for an optimized build
  std::vector<std::vector<Assignment>> assignments;  ///< by warp, and then in order
  std::vector<std::byte> assigned;
  std::vector<StepFault> faults;  ///< by step
  int barriers = 0;
  bool is_cut = false;  ///< the block goes on, past the limits
  Order one_by_one;     ///< each warp in turn runs up to the barrier
  /// The warps advance line by line together, but for the phases in which one of them reaches what
  /// another writes: there the order decides the values, and so it stays as it was.
  Order together;

  int warps() const { return static_cast<int>(divide_up(launch.block.count(), warp_size)); }
  /// The lanes that have a thread.
  LaneMask lanes_of(int warp) const;
  std::span<const Touch> touches_of(const Step& step) const {
    return std::span(touches).subspan(step.first_touch, step.touch_count);
  }
  std::span<const std::byte> bytes_of(const Touch& touch, int lane) const {
    return std::span(data).subspan(touch.data + lane * touch.bytes, touch.bytes);
  }
  /// What the lane loaded or stored, or what an atomic left: one number for each channel.
  std::vector<double> values_of(const Touch& touch, int lane) const;
};

/// A plan that ends with the launch `pass` of `plan`. Earlier launches whose results it may read
/// are run now, and their results become its buffers' contents. Only those that store to
/// a `__device__` variable with no buffer stay in it. Throws `Unsupported`; empty if asked to stop.
std::optional<Plan> plan_for_launch(const Plan& plan, int pass, const std::stop_token& stop = {});

/// Runs one block of the plan's last launch, as if it were the first to start, after the launches
/// before that. Throws `Unsupported`; empty if asked to stop.
std::optional<Recording> record_block(const Plan& plan, Index3 block, const Limits& limits = {},
                                      const std::stop_token& stop = {});

}  // namespace wg::steps
