// What the tensor kernel is given. It uses `mma.sync`, because `wgmma` needs code for sm_90a alone
// and one operand in shared memory. Odd rows go by 16-byte copies, which beat 4-byte ones by 4 to
// 9%.
#include "filters/log/tensor_inputs.hpp"

#include <numeric>

#include "emulator/ops/small_float.hpp"
#include "model/cards.hpp"

namespace wg {

#include "filters/log/tensor_layout.cuh"

namespace {

using emu::Float16;

/// Taps that are scaled to suit halves: sums stay far below the largest half, and the taps' low
/// halves far above the least.
class SplitTaps {
 public:
  explicit SplitTaps(const std::vector<double>& taps)
      : taps_(taps),
        scale_(1024 / std::accumulate(taps.begin(), taps.end(), 0.0,
                                      [](double sum, double tap) { return sum + std::abs(tap); })) {
  }

  double scale() const { return scale_; }

  /// A register with the high or the low halves of the taps at `offset` from the centre and the
  /// next.
  std::uint32_t pair(int offset, bool low) const {
    return half(offset, low) | half(offset + 1, low) << 16;
  }

 private:
  std::uint32_t half(int offset, bool low) const {
    const int radius = static_cast<int>(taps_.size()) / 2;
    if (std::abs(offset) > radius) return 0;
    const double tap = taps_[radius + offset] * scale_;
    const std::uint32_t high = Float16::rounded(tap);
    return low ? Float16::rounded(tap - Float16::value(high)) : high;
  }

  const std::vector<double>& taps_;
  double scale_;
};

using LaneRegisters = std::array<std::uint32_t, 4>;

void append_lane(std::string& table, const LaneRegisters& registers) {
  table.append(reinterpret_cast<const char*>(registers.data()), sizeof registers);
}

/// Left operands. Their rows and columns are in such an order that a lane's inputs are four
/// neighbouring pixels, and its results two.
std::string row_fragments(const TensorStrip& strip, const SplitTaps& g, const SplitTaps& d) {
  std::string table;
  for (int i = 0; i < 4 * strip.steps; ++i) {
    const SplitTaps& taps = i / 2 % 2 == 0 ? g : d;
    const bool low = i % 2 == 1;
    for (int lane = 0; lane < warp_size; ++lane) {
      const int offset = i / 4 * 16 - strip.halo + lane % 4 * 4 - lane / 4 * 2;
      append_lane(table, {taps.pair(offset, low), taps.pair(offset - 1, low),
                          taps.pair(offset + 2, low), taps.pair(offset + 1, low)});
    }
  }
  return table;
}

/// Right operands: d for 8 rows that were summed by g, above g for the same rows summed by d.
std::string column_fragments(const TensorStrip& strip, const SplitTaps& g, const SplitTaps& d) {
  std::string table;
  for (int i = 0; i < 2 * strip.steps - 1; ++i) {
    for (int lane = 0; lane < warp_size; ++lane) {
      const int offset = 8 * i - strip.halo + lane % 4 * 2 - lane / 4;
      append_lane(table, {d.pair(offset, false), g.pair(offset, false), d.pair(offset, true),
                          g.pair(offset, true)});
    }
  }
  return table;
}

TensorStrip strip_for(int steps, int width) {
  for (const TensorRows rows : {TensorRows::Aligned, TensorRows::Odd}) {
    const TensorStrip strip{steps, rows};
    if (width >= strip.width && (!strip.aligned || width % (16 * strip.tiles) == 0)) return strip;
  }
  return {steps, TensorRows::Narrow};
}

/// As many rows of tall blocks as run at once. They seldom fill the card, so the places that are
/// left work through a last row of short ones in the same time.
int tensor_height(const TensorStrip& strip, Extent size, int sm_count) {
  const int places = sm_count * strip.blocks_per_sm;
  const int across = divide_up(size.width, strip.width);
  const int tall_rows = std::max(places / across, 1);
  const int spare_places = places - tall_rows * across;
  const int turns = divide_up(size.height, 16);
  const int lead_in = strip.steps;  // turns that store nothing, and one for a block's start
  int tall = divide_up(turns, tall_rows);
  while (spare_places > 0 && tall > 1) {
    const int rest = turns - tall_rows * (tall - 1);
    if (divide_up(across, spare_places) * (rest + lead_in) > tall - 1 + lead_in) break;
    --tall;
  }
  return std::min(16 * tall, strip.most_height);
}

}  // namespace

void supply_tensor(const Problem& problem, const LogTaps& taps, FilterInputs& inputs) {
  const TensorStrip strip = strip_for(steps_for(taps.radius), problem.size.width);
  const SplitTaps g(taps.g);
  const SplitTaps d(taps.d);
  inputs.bytes["row_taps"] = row_fragments(strip, g, d);
  inputs.bytes["column_taps"] = column_fragments(strip, g, d);
  inputs.add_real("unscale", 1 / (g.scale() * d.scale()));
  inputs.add_whole("STEPS", strip.steps);
  inputs.add_whole("ROWS", static_cast<int>(strip.rows));
  inputs.add_whole("tensor_threads", strip.threads);
  inputs.add_whole("tensor_width", strip.width);
  inputs.add_whole("tensor_bytes", strip.shared_bytes);
  inputs.add_whole("tensor_height", tensor_height(strip, problem.size, problem.sm_count));
}

std::string fastest_log(const Params& params, const Card& card) {
  const int arch = card.arch();
  // The tensor cores of GeForce and workstation cards have a quarter of the rate or less.
  const bool has_fast_cores = arch == 80 || arch == 90 || arch / 10 == 10;
  // At K = 11 and 13, memory holds up both kernels, and tensor's shorter strips suit it better.
  // With the H200's bandwidth that matters less than the longer start of each strip.
  const int least_size = with_rates(card).rates.dram_gb_per_s > 3500 ? 15 : 11;
  return has_fast_cores && params.get<int>("kernel-size") >= least_size ? "tensor" : "tuned";
}

}  // namespace wg
