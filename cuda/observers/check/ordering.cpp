#include "observers/check/ordering.hpp"

namespace wg::check {

Ordering::Ordering(const PreparedLaunch& launch, const KernelFacts& facts)
    : grid_(launch.launch().grid),
      semantics_(facts.semantics),
      has_fences_(facts.has_fences),
      warps_(warps_of(launch)) {}

Order Ordering::order(const Visit& earlier, int earlier_lane, int warp, int lane) const {
  const Warp& own = warps_[warp];
  if (earlier.block == block_) {
    if (earlier.time < phase_) {
      const Warp& other = warps_[earlier.warp];
      const bool missed =
          has_lane(other.exited, earlier_lane) && other.exit_phase[earlier_lane] <= earlier.time;
      return missed ? Order::BeforeMissedBarrier : Order::Before;
    }
    if (earlier.warp == warp &&
        (earlier_lane == lane || earlier.time < own.synced ||
         (!own.heard.empty() && earlier.time < own.heard[lane][earlier_lane]))) {
      return Order::Before;
    }
  }
  return earlier.time < own.acquired && is_published(earlier) ? Order::Before : Order::Unordered;
}

bool Ordering::is_published(const Visit& visit) const {
  const auto warp = static_cast<std::size_t>(visit.block) * warps_.size() + visit.warp;
  return semantics(visit).is_atomic || (warp < published_.size() && visit.time < published_[warp]);
}

void Ordering::on_block_start(Index3 block) {
  block_ = grid_.number_of(block);
  phase_ = ++time_;
  missed_barrier_ = nullptr;
  for (Warp& warp : warps_) {
    warp.now = phase_;
    warp.exited = 0;
  }
}

void Ordering::on_block_end() {
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    pass_fences(warp, nullptr);
    warps_[warp].acquired = 0;
  }
}

void Ordering::on_release() {
  Time acquired = 0;
  for (int warp = 0; warp < std::ssize(warps_); ++warp) {
    pass_fences(warp, nullptr);
    acquired = std::max(acquired, warps_[warp].acquired);
    if (warps_[warp].exited != 0 && missed_barrier_ == nullptr) missed_barrier_ = barrier_;
  }
  phase_ = ++time_;
  for (Warp& warp : warps_) {
    warp.now = phase_;
    warp.acquired = acquired;
  }
}

void Ordering::on_warp_sync(const WarpSync& sync) {
  Warp& warp = warps_[sync.warp];
  warp.now = ++time_;
  if (sync.lanes == sync.alive) {
    warp.synced = warp.now;
    return;
  }
  warp.heard.resize(warp_size);
  Clock joined{};
  for_each_lane(sync.lanes, [&](int lane) {
    for (int i = 0; i < warp_size; ++i) joined[i] = std::max(joined[i], warp.heard[lane][i]);
    joined[lane] = warp.now;
  });
  for_each_lane(sync.lanes, [&](int lane) { warp.heard[lane] = joined; });
}

void Ordering::on_exit(int warp, LaneMask lanes) {
  warps_[warp].exited |= lanes;
  for_each_lane(lanes, [&](int lane) { warps_[warp].exit_phase[lane] = phase_; });
}

void Ordering::on_stretch(const Stretch& stretch) {
  pass_fences(stretch.warp, nullptr);
  warps_[stretch.warp].ahead = stretch.instructions;
}

void Ordering::on_access(const Access& access) {
  pass_fences(access.warp, access.instruction);
  if (semantics_[access.instruction->id].acquires) {
    warps_[access.warp].acquired = warps_[access.warp].now = ++time_;
  }
}

void Ordering::pass_fences(int warp, const ptx::Instruction* last) {
  for (const ptx::Instruction& instruction : take_through(warps_[warp].ahead, last)) {
    if (!semantics_[instruction.id].is_fence) continue;
    const std::size_t first = block_ * warps_.size();
    published_.resize(std::max(published_.size(), first + warps_.size()));
    // It also publishes what a barrier has ordered before it.
    for (Time& time : std::span(published_).subspan(first, warps_.size())) {
      time = std::max(time, phase_);
    }
    published_[first + warp] = warps_[warp].now = ++time_;
  }
}

}  // namespace wg::check
