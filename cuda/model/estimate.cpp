#include <algorithm>
#include <bit>
#include <cmath>

#include "model/profile.hpp"
#include "model/requests.hpp"

namespace wg {
namespace {

constexpr int schedulers_per_sm = 4;
constexpr std::size_t most_lines = 5;

/// Several limits that are nearly as tight as each other overlap only in part.
double overlapped(std::initializer_list<double> times, double sharpness) {
  const double longest = std::max(times);
  if (longest == 0) return 0;
  double sum = 0;
  for (const double time : times) sum += std::pow(time / longest, sharpness);
  return longest * std::pow(sum, 1 / sharpness);
}

/// The share of a working set that comes from DRAM each time.
double spilled_share(double working_set_bytes, const CardRates& rates) {
  constexpr double ramp = 0.25;  // to either side
  return std::clamp(0.5 + (working_set_bytes / rates.l2_holds_bytes - 1) / (2 * ramp), 0.0, 1.0);
}

class LaunchModel {
 public:
  LaunchModel(const LaunchProfile& profile, const Card& card, double spilled)
      : profile_(profile),
        card_(card),
        rates_(card.rates),
        blocks_(static_cast<double>(profile.blocks)),
        spilled_(spilled) {
    for (const auto& [place, demand] : profile.lines) block_.add(demand);
    // Blocks go to whichever SM has room, so the last to end is at most one block behind.
    const double mean = blocks_ / card.sms;
    // Only blocks of one length come in whole rounds.
    const auto rounds = [&](double count) {
      return profile.longest_block < 1.1 ? std::ceil(count) : std::max(count, 1.0);
    };
    on_busiest_sm_ = std::max(rounds(mean), mean + profile.longest_block - 1);
    const double waves = mean / profile.occupancy.blocks;
    waves_ = rounds(waves) + profile.longest_block - 1;
    if (block_.load_sectors > 0) {
      // A wait is for several lines, and as long as DRAM takes if any of them is there.
      const double cold = spilled * std::min(1.0, block_.distinct_loaded_bytes / sector_bytes /
                                                      block_.load_sectors);
      cold_misses_ = 1 - std::pow(1 - cold, block_.load_lines / std::max(block_.path_misses, 1.0));
    }
  }

  PassEstimate estimate(int pass) const {
    PassEstimate result{
        {}, profile_.kernel, profile_.occupancy, profile_.blocks, profile_.sampled_blocks};
    ByLimit<double> times = times_ms(block_);
    times[Limit::Launch] = (pass == 0 ? rates_.launch_us : rates_.next_launch_us) / 1e3;
    times[Limit::BlockStarts] = blocks_ * rates_.block_start_ns / 1e6;
    const int warps = divide_up(profile_.threads, warp_size);
    times[Limit::Latency] +=
        ms_of((waves_ - 1) * (rates_.block_change_cycles + warps * rates_.warp_start_cycles)) +
        ms_of(waves_ * std::sqrt(block_.path_misses) * cold_misses_ * std::log2(warps) *
              rates_.dram_spread_cycles);

    const double units =
        overlapped({times[Limit::Issue], times[Limit::Doubles], times[Limit::Special]}, 4);
    const double running =
        overlapped({units, times[Limit::L1], times[Limit::L2], times[Limit::Dram],
                    times[Limit::Atomics], times[Limit::Latency]},
                   overlap_sharpness(warps));
    result.time_ms = times[Limit::Launch] + std::max(times[Limit::BlockStarts], running);
    result.bound = static_cast<Limit>(std::ranges::max_element(times) - times.begin());
    for (const LimitName& name : limit_names) result.limits[name.limit].time_ms = times[name.limit];
    add_lines(pass, result.limits);
    result.reason = reason_for(result.bound, profile_, block_, card_);
    const double sectors = block_.load_sectors + block_.store_sectors + block_.atomic_sectors;
    result.traffic = {blocks_ * block_.requested_bytes, blocks_ * sectors * sector_bytes,
                      blocks_ * block_.distinct_bytes * spilled_, blocks_ * block_.flops};
    return result;
  }

 private:
  double ms_of(double cycles) const { return cycles / card_.clock_mhz / 1e3; }

  /// One block's waits hide another's work only if they are out of step. The warps of a block start
  /// in step, and drift apart in a long kernel with no barrier. The result is the p of a p-norm.
  double overlap_sharpness(int warps) const {
    constexpr double drifting_cycles = 1000;
    constexpr double sharpest = 3;
    if (profile_.copies_ahead) return sharpest;
    double apart = std::min<double>(profile_.occupancy.blocks, std::ceil(blocks_ / card_.sms));
    if (block_.barriers == 0)
      apart *= std::clamp<double>(block_.path_cycles / drifting_cycles, 1, warps);
    return std::min(1.25 * std::cbrt(apart), sharpest);
  }

  /// Of the limits that lines have a part in.
  ByLimit<double> times_ms(const Demand& demand) const {
    const auto on_sm = [&](double cycles) { return ms_of(on_busiest_sm_ * cycles); };
    const auto on_card = [&](double picoseconds) { return blocks_ * picoseconds / 1e9; };
    const auto requests = [](double lines, double sectors, double word, double line) {
      return std::max(lines * word, sectors * line / 4);
    };
    ByLimit<double> times{};
    times[Limit::Issue] = on_sm(std::max(
        {demand.issued / schedulers_per_sm, demand.floats * rates_.float_cycles,
         demand.integers * rates_.integer_cycles, demand.multiplies * rates_.integer_cycles}));
    times[Limit::Doubles] = on_sm(demand.doubles * rates_.double_cycles);
    times[Limit::Special] = on_sm(demand.special * rates_.special_cycles);
    const double turns = demand.wavefronts * rates_.wavefront_cycles +
                         demand.shuffles * rates_.shuffle_cycles +
                         demand.shared_atomics * rates_.shared_atomic_cycles;
    times[Limit::L1] =
        on_sm(std::max(overlapped({turns, demand.barriers * rates_.barrier_cycles}, 2),
                       demand.constant_loads * rates_.constant_cycles));
    // Stores and the addresses of loads travel one way, and what is loaded the other.
    times[Limit::L2] =
        std::max({on_card(demand.load_lines * rates_.word_load_ps +
                          requests(demand.store_lines, demand.store_sectors, rates_.word_store_ps,
                                   rates_.line_store_ps)),
                  on_card(demand.load_sectors * rates_.line_load_ps / 4),
                  on_sm(demand.load_lines * rates_.line_load_cycles +
                        (demand.store_lines + demand.store_sectors) * rates_.sector_store_cycles)});
    times[Limit::Dram] = on_card(demand.distinct_bytes * spilled_ / rates_.dram_gb_per_s * 1e3);
    times[Limit::Atomics] = on_card(std::max(
        demand.queued_atomic_ns * 1e3, requests(demand.atomic_lines, demand.atomic_sectors,
                                                rates_.word_atomic_ps, rates_.line_atomic_ps)));
    const double to_dram = cold_misses_ * std::max(rates_.dram_latency - rates_.l2_latency, 0.0);
    times[Limit::Latency] = ms_of(waves_ * (demand.path_cycles + demand.path_misses * to_dram));
    return times;
  }

  void add_lines(int pass, ByLimit<LimitTime>& limits) const {
    ByLimit<double> sums{};
    for (const auto& [place, demand] : profile_.lines) {
      const ByLimit<double> times = times_ms(demand);
      for (const LimitName& name : limit_names) {
        if (times[name.limit] <= 0) continue;
        sums[name.limit] += times[name.limit];
        if (place.line > 0) limits[name.limit].lines.push_back({pass, place, times[name.limit]});
      }
    }
    for (const LimitName& name : limit_names) {
      for (LineShare& line : limits[name.limit].lines) line.share /= sums[name.limit];
    }
  }

  const LaunchProfile& profile_;
  const Card& card_;
  const CardRates& rates_;
  double blocks_;
  double spilled_;
  Demand block_;
  double on_busiest_sm_ = 0;  ///< in mean blocks
  double waves_ = 0;
  double cold_misses_ = 0;  ///< the share of L1's misses that go on to DRAM
};

void add_pass(Estimate& all, const PassEstimate& pass) {
  all.time_ms += pass.time_ms;
  all.traffic.requested_bytes += pass.traffic.requested_bytes;
  all.traffic.l2_bytes += pass.traffic.l2_bytes;
  all.traffic.dram_bytes += pass.traffic.dram_bytes;
  all.traffic.flops += pass.traffic.flops;
  for (const LimitName& name : limit_names) {
    LimitTime& sum = all.limits[name.limit];
    const LimitTime& part = pass.limits[name.limit];
    if (part.time_ms == 0) continue;
    const double weight = part.time_ms / (sum.time_ms + part.time_ms);
    sum.time_ms += part.time_ms;
    for (LineShare& line : sum.lines) line.share *= 1 - weight;
    for (const LineShare& line : part.lines)
      sum.lines.push_back({line.pass, line.place, line.share * weight});
  }
}

void keep_largest_lines(TimeEstimate& estimate) {
  for (LimitTime& limit : estimate.limits) {
    std::ranges::stable_sort(limit.lines, std::greater{}, &LineShare::share);
    limit.lines.resize(std::min(limit.lines.size(), most_lines));
  }
}

}  // namespace

void Demand::add(const Demand& other, double times) {
  using Fields = std::array<double, sizeof(Demand) / sizeof(double)>;
  auto sums = std::bit_cast<Fields>(*this);
  const auto parts = std::bit_cast<Fields>(other);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += times * parts[i];
  *this = std::bit_cast<Demand>(sums);
}

Estimate estimate_from(const std::vector<LaunchProfile>& launches, double working_set_bytes,
                       const Card& card) {
  Estimate all;
  all.card = card.name;
  const double spilled = spilled_share(working_set_bytes, card.rates);
  for (int pass = 0; pass < std::ssize(launches); ++pass) {
    PassEstimate& added =
        all.passes.emplace_back(LaunchModel(launches[pass], card, spilled).estimate(pass));
    add_pass(all, added);
    keep_largest_lines(added);
  }
  keep_largest_lines(all);
  const auto longest = std::ranges::max_element(all.passes, {}, &PassEstimate::time_ms);
  if (longest == all.passes.end()) return all;
  all.bound = longest->bound;
  all.reason = longest->reason;
  return all;
}

}  // namespace wg
