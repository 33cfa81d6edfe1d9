// Lanes that wait for those which their mask names, as on cards since Volta.
#include <utility>

#include "emulator/ops/exchange.hpp"
#include "emulator/run/scheduler.hpp"

namespace wg::emu {
namespace {

LaneMask named_lanes(const Warp& warp, const Segment& segment, LaneMask lanes) {
  const auto* masks = warp.lanes<LaneMask>(segment.inputs[0]);
  LaneMask named = 0;
  for (const int lane : LanesOf{lanes}) named |= masks[lane];
  return named;
}

void copy_lanes(const std::uint32_t* from, std::uint32_t* to, LaneMask lanes) {
  if (lanes == all_lanes) {
    std::copy_n(from, warp_size, to);
  } else {
    for (const int lane : LanesOf{lanes}) to[lane] = from[lane];
  }
}

}  // namespace

void Scheduler::complete_syncs(Warp& warp) {
  for (std::size_t i = 0; i < warp.syncing.size();) i = complete_sync(warp, i, false) ? 0 : i + 1;
}

bool Scheduler::complete_sync(Warp& warp, std::size_t first, bool anyway) {
  const Segment& segment = code_.segments[warp.syncing[first].segment];
  LaneMask present = warp.syncing[first].lanes;
  LaneMask named = named_lanes(warp, segment, present);
  for (LaneMask before = 0; present != before;) {
    before = present;
    for (const Path& path : warp.syncing) {
      const Segment& other = code_.segments[path.segment];
      if ((path.lanes & named & ~present) == 0 || other.collective != segment.collective) continue;
      // Lanes that meet only among themselves are at another sync, and may come to this one later.
      const LaneMask theirs = named_lanes(warp, other, path.lanes);
      if ((theirs & present) == 0) continue;
      present |= path.lanes;
      named |= theirs;
    }
  }
  if ((named & warp.alive & ~present) != 0 && !anyway) return false;

  group_.clear();
  warp.syncing.cut_at(
      std::remove_if(warp.syncing.begin(), warp.syncing.end(), [&](const Path& path) {
        const bool is_present = (path.lanes & present) != 0;
        if (is_present) group_.push_back(path);
        return is_present;
      }));
  exchange(warp, group_);
  for (const Path& path : group_) {
    make_ready(warp, path.call, path.lanes, code_.segments[path.segment].next);
  }
  return true;
}

void Scheduler::exchange(Warp& warp, std::span<const Path> paths) {
  Exchange exchange{};
  for (const Path& path : paths) {
    const std::vector<Slot>& inputs = code_.segments[path.segment].inputs;
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      copy_lanes(warp.lanes<std::uint32_t>(inputs[k]), exchange.in[k].data(), path.lanes);
    }
    exchange.lanes |= path.lanes;
  }

  for (LaneMask left = exchange.lanes; left != 0;) {
    const LaneMask named = exchange.in[0][std::countr_zero(left)];
    LaneMask callers = 0;
    for (const int lane : LanesOf{left}) callers |= exchange.in[0][lane] == named ? 1U << lane : 0;
    left &= ~callers;
    const auto has_callers = [&](const Path& path) { return (path.lanes & callers) != 0; };
    const Segment& segment = code_.segments[std::ranges::find_if(paths, has_callers)->segment];
    exchange.reading_absent = 0;
    segment.collective(exchange, callers, exchange.lanes & named);
    block_.budget.spend(warp_size);
    if (exchange.bad_width) {
      RunFault fault = warp.fault(RunFault::Kind::BadShuffle, segment.last(), callers);
      fault.offset = *std::exchange(exchange.bad_width, {});
      block_.observer->on_fault(fault);
    }
    if ((block_.wanted & Observer::WarpSyncs) != 0) {
      block_.observer->on_warp_sync({segment.last(), warp.index, callers, named, warp.alive,
                                     exchange.reading_absent, exchange.sources.data(),
                                     exchange.out[0].data()});
    }
  }

  for (const Path& path : paths) {
    const std::vector<Slot>& outputs = code_.segments[path.segment].outputs;
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      copy_lanes(exchange.out[k].data(), warp.lanes<std::uint32_t>(outputs[k]), path.lanes);
    }
  }
}

}  // namespace wg::emu
