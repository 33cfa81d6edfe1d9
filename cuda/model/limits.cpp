#include "model/limits.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "model/occupancy.hpp"

namespace wg {

std::string refusal(const Launch& launch, const KernelResources& resources, int bound,
                    const Card* opted_in) {
  const std::string block = "A block of " + to_text(launch.block);
  const std::int64_t threads = launch.block.count();
  const std::string has_threads = block + " has " + std::to_string(threads) + " threads, and ";
  if (threads == 0) return block + " has no threads.";
  if (threads > max_threads_a_block) {
    return has_threads + "CUDA allows at most 1024 threads per block.";
  }
  if (launch.block.z > max_block_depth) return block + " is deeper than the 64 that CUDA allows.";
  if (bound > 0 && threads > bound) {
    return has_threads + "the kernel's __launch_bounds__ allows " + std::to_string(bound) + ".";
  }
  const std::int64_t shared_bytes = launch.shared_bytes + resources.static_shared_bytes;
  const std::string needs_shared = block + " needs " +
                                   fixed(static_cast<double>(shared_bytes) / 1024, 1) +
                                   " KiB of shared memory, and ";
  if (opted_in == nullptr && shared_bytes > default_shared_bytes) {
    return needs_shared +
           "CUDA's default limit is 48 KiB per block. A kernel may opt in to more, up to its "
           "card's limit, with cudaFuncSetAttribute; in a kernel file, end the shared-bytes line "
           "with \"opt-in\".";
  }
  if (opted_in != nullptr && shared_bytes > default_shared_bytes) {
    const int most = opted_in->shared_bytes_an_sm - opted_in->reserved_shared_bytes;
    if (shared_bytes > most) {
      return needs_shared + "the most that a kernel can opt in to on the " + opted_in->name +
             " is " + std::to_string(most / 1024) + " KiB.";
    }
  }
  const BlockNeeds needs{static_cast<int>(threads), resources.registers};
  if (occupancy(known_cards().front(), needs).blocks == 0) {
    return has_threads + "at " + std::to_string(resources.registers) +
           " registers each they need more than an SM's 65,536.";
  }
  if (launch.grid.count() == 0)
    return "The grid is " + to_text(launch.grid) + ": it has no blocks.";
  if (launch.grid.y > max_grid_height) {
    return "The grid is " + grouped(launch.grid.y) + " blocks high, and CUDA allows 65,535.";
  }
  if (launch.grid.z > max_grid_height) {
    return "The grid is " + grouped(launch.grid.z) + " blocks deep, and CUDA allows 65,535.";
  }
  return {};
}

std::string cooperative_refusal(const Launch& launch, const KernelResources& resources,
                                const Card& card) {
  const BlockNeeds needs{static_cast<int>(launch.block.count()), resources.registers,
                         resources.static_shared_bytes + static_cast<int>(launch.shared_bytes)};
  const int per_sm = occupancy(card, needs).blocks;
  if (launch.grid.count() <= std::int64_t{per_sm} * card.sms) return {};
  return fmt::format(
      "`{}` calls grid.sync(), so all its {} blocks must run at once, but the {} holds only {} of "
      "them. Loop over the data in a smaller grid, such as `//@ blocks: {} * sms`.",
      launch.kernel, grouped(launch.grid.count()), card.name, grouped(per_sm * card.sms), per_sm);
}

}  // namespace wg
