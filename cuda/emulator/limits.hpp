// What keeps a kernel from hanging the emulator or taking all memory.
#pragma once

#include <algorithm>
#include <cstdint>

namespace wg {

/// Work is counted in steps. A simple instruction of a warp is one, and a memory access is about
/// 32. A block starts with this many, and is stopped as endless when it has none left.
constexpr std::int64_t block_step_allowance = 150'000'000;
/// A block earns this many, up to the allowance, for each 32-byte sector of global memory that it
/// touches for the first time. So it may run for as long as it moves on through its data.
constexpr std::int64_t steps_per_new_sector = 32'768;

/// A block that waits for another gives way, until as many are resident as an H100 holds.
constexpr std::int64_t most_resident_blocks(std::int64_t block_threads) {
  constexpr std::int64_t sms = 132;
  const std::int64_t warps = (block_threads + 31) / 32;
  return sms * std::clamp<std::int64_t>(64 / warps, 1, 32);
}

constexpr int max_call_depth = 4096;
/// Of one thread, as on a card.
constexpr std::int64_t max_local_bytes = std::int64_t{512} << 10;
/// Of one `printf`.
constexpr std::size_t max_printf_bytes = 4096;
/// After the format, as on a card.
constexpr int max_printf_arguments = 32;

}  // namespace wg
