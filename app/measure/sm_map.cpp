#include "measure/sm_map.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace wg {
namespace {

std::string coarse_clock_text(const std::vector<BlockStamp>& stamps) {
  constexpr unsigned long long least_ticks = 4;
  std::vector<unsigned long long> times_ns;
  std::vector<unsigned long long> lengths_ns;
  for (const BlockStamp& stamp : stamps) {
    times_ns.insert(times_ns.end(), {stamp.start_ns, stamp.end_ns});
    lengths_ns.push_back(stamp.end_ns - stamp.start_ns);
  }
  std::ranges::sort(times_ns);
  std::ranges::sort(lengths_ns);
  times_ns.erase(std::unique(times_ns.begin(), times_ns.end()), times_ns.end());
  // The least step between two readings. A few readings show only the blocks' own lengths.
  const bool shows_the_tick = times_ns.size() < stamps.size() || times_ns.size() > 16;
  if (stamps.empty() || times_ns.size() < 2 || !shows_the_tick) return {};
  std::adjacent_difference(times_ns.begin(), times_ns.end(), times_ns.begin());
  const unsigned long long tick_ns = *std::min_element(times_ns.begin() + 1, times_ns.end());
  if (lengths_ns[lengths_ns.size() / 2] >= least_ticks * tick_ns) return {};
  return "This GPU's clock ticks every " + grouped(static_cast<std::int64_t>(tick_ns)) +
         " ns, too seldom for blocks this short: their SMs are right, and their times rough.";
}

}  // namespace

SmMap arrange_stamps(const std::vector<BlockStamp>& stamps) {
  SmMap map;
  map.blocks.resize(stamps.size());
  std::vector<std::size_t> order(stamps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return stamps[i].start_ns; });
  const auto since_start_us = [&](unsigned long long time_ns) {
    return static_cast<float>(time_ns - stamps[order.front()].start_ns) / 1000;
  };
  std::map<unsigned, std::vector<unsigned long long>> busy_until;
  for (const std::size_t i : order) {
    const BlockStamp& stamp = stamps[i];
    auto& slots = busy_until[stamp.sm];
    auto slot = std::ranges::find_if(slots, [&](auto end_ns) { return end_ns <= stamp.start_ns; });
    if (slot == slots.end()) slot = slots.insert(slot, 0);
    *slot = stamp.end_ns;
    map.blocks[i] = {static_cast<float>(stamp.sm), since_start_us(stamp.start_ns),
                     since_start_us(stamp.end_ns), static_cast<float>(slot - slots.begin())};
    map.sms = std::max(map.sms, static_cast<int>(stamp.sm) + 1);
    map.slots = std::max(map.slots, static_cast<int>(slots.size()));
    map.length_us = std::max(map.length_us, map.blocks[i].end_us);
  }
  map.coarse_clock = coarse_clock_text(stamps);
  return map;
}

Task::Rest SmProbe::step(Machine& machine, const std::stop_token& stop) {
  constexpr std::int64_t most_blocks = 1'000'000;
  const std::int64_t blocks = job_->plan.launches.at(pass_).grid.count();
  if (machine.engine_for(*job_) != EngineKind::Gpu) {
    fail("Only a GPU can say which SM ran a block.");
  } else if (blocks > most_blocks) {
    fail("This grid has " + grouped(blocks) + " blocks, and the map takes " + grouped(most_blocks) +
         ". Choose a larger block.");
  } else {
    publish(arrange_stamps(
        machine.on_gpu(nullptr, [&](GpuEngine& gpu) { return gpu.stamp(*job_, pass_, stop); })));
  }
  return {};
}

void SmProbe::fail(const std::string& why) {
  publish({.failure = why});
}

void SmProbe::publish(SmMap map) {
  map.job = job_;
  map.pass = pass_;
  map_.change([&](auto& held) { held = std::make_shared<SmMap>(std::move(map)); });
}

}  // namespace wg
