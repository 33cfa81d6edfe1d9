#include <cstring>
#include <utility>

#include "emulator/run/launch_state.hpp"
#include "emulator/run/scheduler.hpp"
#include "emulator/zeroed_bytes.hpp"

namespace wg {
namespace {

using emu::Fixed;

/// Up to this size, clearing a block's memory is quicker than mapping it anew.
constexpr std::size_t most_cleared_bytes = std::size_t{2} << 20;

std::uint32_t along(Dim3 sides, int axis) {
  return axis == 0 ? sides.x : axis == 1 ? sides.y : sides.z;
}

std::uint64_t parameter_value(const emu::LaunchState& state, const Fixed& fixed) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &state.arguments[fixed.index][fixed.value], fixed.bytes);
  const int spare = 64 - 8 * fixed.bytes;
  return fixed.is_signed ? static_cast<std::int64_t>(bits << spare) >> spare : bits;
}

emu::Lanes<std::uint64_t> fixed_values(const emu::LaunchState& state, const Fixed& fixed,
                                       int warp) {
  const Launch& launch = state.launch();
  emu::Lanes<std::uint64_t> values{};
  const auto each = [&](auto value_of) {
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = value_of(lane);
  };
  switch (fixed.kind) {
    case Fixed::Kind::Constant:
      values.fill(fixed.value);
      break;
    case Fixed::Kind::Parameter:
      values.fill(parameter_value(state, fixed));
      break;
    case Fixed::Kind::Variable:
      values.fill(state.variables.at(fixed.index) + fixed.value);
      break;
    case Fixed::Kind::BlockIndex:
      break;
    case Fixed::Kind::BlockSize:
      values.fill(along(launch.block, fixed.index));
      break;
    case Fixed::Kind::GridSize:
      values.fill(along(launch.grid, fixed.index));
      break;
    case Fixed::Kind::WarpIndex:
      values.fill(warp);
      break;
    case Fixed::Kind::SharedBytes:
      values.fill(launch.shared_bytes + fixed.value);
      break;
    case Fixed::Kind::Lane:
      each([](int lane) { return lane; });
      break;
    case Fixed::Kind::LaneBit:
      each([](int lane) { return 1U << lane; });
      break;
    case Fixed::Kind::LanesBelow:
      each(
          [&](int lane) { return ((std::uint64_t{1} << (lane + fixed.index)) - 1) ^ fixed.value; });
      break;
    case Fixed::Kind::ThreadIndex:
      each([&](int lane) {
        return along(launch.block.place_of(warp * warp_size + lane), fixed.index);
      });
      break;
  }
  return values;
}

}  // namespace

struct BlockRunner::State {
  explicit State(const emu::LaunchState& launch)
      : code(*launch.code),
        threads(launch.launch().block.count()),
        warps(divide_up(threads, warp_size)),
        frames(warps.size() * code.frame_bytes, most_cleared_bytes),
        shared(code.shared_bytes + launch.launch().shared_bytes, most_cleared_bytes),
        local(threads * code.local_bytes, most_cleared_bytes),
        scheduler(code, block, warps) {
    block.windows = launch.windows;
    block.regions = launch.regions.get();
    block.is_from_program = launch.plan->is_from_program;
    block.shared_shift = code.shared_shift;
    place(emu::Area::Shared, code.shared, shared.data(), 0);
    place(emu::Area::Local, code.local, local.data(), code.local_bytes);
    for (int i = 0; i < std::ssize(warps); ++i) {
      warps[i].index = i;
      warps[i].block = &block;
      warps[i].frame = frames.data() + std::size_t{code.frame_bytes} * i;
      for (const auto& [slot, fixed] : code.fixed) {
        const emu::Lanes<std::uint64_t> values = fixed_values(launch, fixed, i);
        if (fixed.is_wide) {
          std::ranges::copy(values, warps[i].lanes<std::uint64_t>(slot));
        } else {
          std::ranges::copy(values, warps[i].lanes<std::uint32_t>(slot));
        }
        if (i == 0 && fixed.kind == Fixed::Kind::BlockIndex)
          block_indices.emplace_back(slot, fixed.index);
      }
    }
  }

  void place(emu::Area area, const std::vector<emu::PlacedRegion>& regions, std::byte* memory,
             std::size_t lane_stride) {
    for (std::size_t i = 0; i < regions.size(); ++i) {
      emu::Window& window = block.windows[static_cast<int>(area)][i];
      window.memory = memory + regions[i].position;
      window.lane_stride = lane_stride;
    }
  }

  void start(emu::Warp& warp) const {
    const std::int64_t lanes = std::min<std::int64_t>(threads - warp.index * warp_size, warp_size);
    warp.alive = emu::all_lanes >> (warp_size - lanes);
    warp.polled = warp.polled_before = 0;
    warp.has_stored = false;
    warp.suspicion = 0;
    warp.ready.clear();
    warp.spinning.clear();
    warp.syncing.clear();
    warp.at_barrier.clear();
    warp.calls.clear();
    warp.free_calls.clear();
    for (const auto& [slot, axis] : block_indices) {
      std::fill_n(warp.lanes<std::uint32_t>(slot), warp_size, along(block.index, axis));
    }
    for (const auto& [slot, is_wide] : code.zeroed) {
      std::memset(warp.frame + slot, 0, emu::slot_bytes(is_wide));
    }
  }

  const emu::Code& code;
  std::int64_t threads;
  std::vector<emu::Warp> warps;
  emu::ZeroedBytes frames;
  emu::ZeroedBytes shared;
  emu::ZeroedBytes local;
  bool is_fresh = true;
  std::vector<std::pair<emu::Slot, int>> block_indices;  ///< each with its axis
  emu::BlockState block;
  emu::Scheduler scheduler;
};

BlockRunner::BlockRunner(const PreparedLaunch& launch)
    : state_(std::make_unique<State>(state_of(launch))) {}

BlockRunner::~BlockRunner() = default;

BlockRunResult BlockRunner::run(Index3 block, Observer& observer, const std::stop_token& stop) {
  State& state = *state_;
  if (!std::exchange(state.is_fresh, false)) {
    if (!state.code.shared.empty()) state.shared.clear();
    if (!state.code.local.empty()) state.local.clear();
  }
  state.block.index = block;
  state.block.observer = &observer;
  state.block.budget.reset(!state.block.is_from_program);
  state.block.must_end = false;
  state.block.clock_reads = state.block.skipped_cycles = 0;
  for (emu::Warp& warp : state.warps) state.start(warp);

  observer.on_block_start(block);
  state.block.wanted = observer.wants();
  const BlockRunResult result = state.scheduler.run(stop);
  observer.on_block_end();
  return result;
}

}  // namespace wg
