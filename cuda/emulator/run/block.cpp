#include "emulator/run/block.hpp"

#include <cstring>
#include <utility>

namespace wg::emu {
namespace {

/// Up to this size, clearing a block's memory is quicker than mapping it anew.
constexpr std::size_t most_cleared_bytes = std::size_t{2} << 20;

std::uint32_t along(Dim3 sides, int axis) {
  return axis == 0 ? sides.x : axis == 1 ? sides.y : sides.z;
}

std::uint64_t parameter_value(const LaunchState& state, const Fixed& fixed) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &state.arguments[fixed.index][fixed.value], fixed.bytes);
  const int spare = 64 - 8 * fixed.bytes;
  return fixed.is_signed ? static_cast<std::int64_t>(bits << spare) >> spare : bits;
}

Lanes<std::uint64_t> fixed_values(const LaunchState& state, const Fixed& fixed, int warp) {
  const Launch& launch = state.launch();
  Lanes<std::uint64_t> values{};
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

void forget_paths(Warp& warp) {
  warp.ready.clear();
  warp.spinning.clear();
  warp.syncing.clear();
  warp.at_barrier.clear();
  warp.at_named_barrier.clear();
  warp.is_counted = false;
}

}  // namespace

Block::Block(const LaunchState& launch)
    : code_(*launch.code),
      threads_(launch.launch().block.count()),
      warps_(divide_up(threads_, warp_size)),
      frames_(warps_.size() * code_.frame_bytes, most_cleared_bytes),
      shared_(code_.shared_bytes + launch.launch().shared_bytes, most_cleared_bytes),
      local_(warps_.size() * warp_size * code_.local_bytes, most_cleared_bytes),
      scheduler_(launch, state_, warps_) {
  state_.windows = launch.windows;
  state_.regions = launch.regions.get();
  state_.is_from_program = launch.plan->is_from_program;
  state_.shared_shift = code_.shared_shift;
  state_.first_frame = frames_.data();
  state_.sites.resize(code_.site_count);
  state_.spare_addresses = code_.spare_addresses;
  place(Area::Shared, code_.shared, shared_.data(), 0);
  place(Area::Local, code_.local, local_.data(), code_.local_bytes);
  state_.windows[static_cast<int>(Area::Grid)][0].memory =
      reinterpret_cast<std::byte*>(workspace_.data());
  for (int i = 0; i < std::ssize(warps_); ++i) {
    warps_[i].index = i;
    warps_[i].block = &state_;
    warps_[i].frame = frames_.data() + std::size_t{code_.frame_bytes} * i;
    for (const auto& [slot, fixed] : code_.fixed) {
      const Lanes<std::uint64_t> values = fixed_values(launch, fixed, i);
      if (fixed.is_wide) {
        std::ranges::copy(values, warps_[i].lanes<std::uint64_t>(slot));
      } else {
        std::ranges::copy(values, warps_[i].lanes<std::uint32_t>(slot));
      }
      if (i == 0 && fixed.kind == Fixed::Kind::BlockIndex) {
        block_indices_.emplace_back(slot, fixed.index);
      }
    }
    if (code_.prologue < 0) continue;
    warps_[i].active = all_lanes;
    for (const Op& op : code_.segments[code_.prologue].ops) op.run(warps_[i], op);
  }
}

void Block::place(Area area, const std::vector<PlacedRegion>& regions, std::byte* memory,
                  std::size_t lane_stride) {
  for (std::size_t i = 0; i < regions.size(); ++i) {
    Window& window = state_.windows[static_cast<int>(area)][i];
    window.memory = memory + regions[i].position;
    window.lane_stride = lane_stride;
  }
}

inline void Block::start_warp(Warp& warp) const {
  const std::int64_t lanes = std::min<std::int64_t>(threads_ - warp.index * warp_size, warp_size);
  warp.alive = all_lanes >> (warp_size - lanes);
  warp.polled = warp.polled_before = 0;
  warp.has_stored = false;
  warp.suspicion = 0;
  if (!warp.calls.empty()) {
    warp.calls.clear();
    warp.free_calls.clear();
  }
  for (const auto& [slot, is_wide] : code_.zeroed) {
    std::memset(warp.frame + slot, 0, slot_bytes(is_wide));
  }
}

Outcome Block::start(Index3 index, Observer& observer, const std::stop_token& stop) {
  if (!std::exchange(is_fresh_, false)) {
    if (!code_.shared.empty()) shared_.clear();
    if (!code_.local.empty()) local_.clear();
  }
  if (!std::exchange(has_completed_, false)) std::ranges::for_each(warps_, forget_paths);
  workspace_ = {};
  for (const auto& [slot, axis] : block_indices_) {
    const std::uint32_t value = along(index, axis);
    if (value == *warps_[0].lanes<std::uint32_t>(slot)) continue;
    for (const Warp& warp : warps_) {
      auto* lanes = warp.lanes<std::uint32_t>(slot);
      for (int lane = 0; lane < warp_size; ++lane) lanes[lane] = value;
    }
  }
  if (code_.block_prologue >= 0) {
    warps_[0].active = all_lanes;
    for (const Op& op : code_.segments[code_.block_prologue].ops) op.run(warps_[0], op);
  }
  state_.index = index;
  state_.observer = &observer;
  state_.budget.reset(!state_.is_from_program);
  state_.must_end = false;
  state_.clock_reads = state_.skipped_cycles = 0;
  for (Warp& warp : warps_) start_warp(warp);
  scheduler_.start();

  observer.on_block_start(index);
  state_.wanted = observer.wants();
  return run(stop, 0);
}

Outcome Block::resume(const std::stop_token& stop, std::int64_t patience) {
  state_.observer->on_block_resume(state_.index);
  return run(stop, patience);
}

Outcome Block::run(const std::stop_token& stop, std::int64_t patience) {
  const Outcome outcome = scheduler_.run(stop, patience);
  if (state_.wanted != 0) state_.quiet.end(*state_.observer);
  has_completed_ = outcome == Outcome::Completed;
  if (outcome == Outcome::Waiting) {
    state_.observer->on_block_pause();
  } else {
    end();
  }
  return outcome;
}

void Block::end() {
  if (state_.wanted != 0) state_.observer->on_work(scheduler_.work());
  state_.observer->on_block_end();
}

void Block::give_up(const std::string& deadlock) {
  state_.observer->on_block_resume(state_.index);
  if (!deadlock.empty()) scheduler_.end_in_deadlock(deadlock);
  end();
}

}  // namespace wg::emu
