// Finds the few blocks of a grid that do most of its work, which a sample would miss.
#pragma once

#include "emulator/emulator.hpp"

namespace wg {

struct BusyBlocks {
  std::vector<std::int64_t> blocks;  ///< by `Dim3::number_of`, the longest first; usually none
  bool has_looked_everywhere = true;
};

/// `has_run` says whether a sample of the blocks ran the instruction with that id. Where that
/// sample may have missed work, this starts every block on a scratch copy of `memory`, with its
/// loops cut to two trips. The step and the bound of each loop then tell how long the block would
/// be. It also looks where the caller has seen that `lengths_differ` greatly.
BusyBlocks find_busy_blocks(const Plan& plan, int pass, const DeviceMemory& memory,
                            const std::function<bool(int id)>& has_run, bool lengths_differ,
                            const std::stop_token& stop);

}  // namespace wg
