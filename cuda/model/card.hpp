#pragma once

#include <cstdint>
#include <string>

namespace wg {

/// How fast a card does one thing at a time. A cycle is one of `Card::clock_mhz`.
struct CardRates {
  double launch_us = 0;       ///< between two events
  double next_launch_us = 0;  ///< for each further launch in the stream
  double block_start_ns = 0;
  double block_change_cycles = 0;  ///< that a block's place on an SM stands empty before the next
  double warp_start_cycles = 0;    ///< added to that by each warp

  // The cycles that an SM's units are busy with one warp's instruction.
  double float_cycles = 0;
  double integer_cycles = 0;
  double double_cycles = 0;
  double special_cycles = 0;
  double wavefront_cycles = 0;
  double shuffle_cycles = 0;
  double barrier_cycles = 0;
  double constant_cycles = 0;
  double shared_atomic_cycles = 0;
  // The same for its link to L2: with a load of one line, and with one sector of a store.
  double line_load_cycles = 0;
  double sector_store_cycles = 0;

  // The picoseconds that the whole L2 is busy with a request for a whole 128-byte line, and with
  // one for a single word.
  double line_load_ps = 0;
  double word_load_ps = 0;
  double line_store_ps = 0;
  double word_store_ps = 0;
  double line_atomic_ps = 0;
  double word_atomic_ps = 0;
  // From one atomic to the next, where all want the same line, or the same float.
  double same_line_atomic_ns = 0;
  double same_float_atomic_ns = 0;

  double l2_holds_bytes = 0;  ///< the working set of which half stays in L2 between launches
  double dram_gb_per_s = 0;

  // The cycles until the next instruction can use a result.
  double float_latency = 0;
  double double_latency = 0;
  double special_latency = 0;
  double branch_latency = 0;
  double barrier_latency = 0;
  double shared_latency = 0;
  double l1_latency = 0;
  double l2_latency = 0;
  double dram_latency = 0;
  double dram_spread_cycles = 0;  ///< that the slowest of twice as many warps waits longer for DRAM
};

enum class RateOrigin : std::uint8_t {
  None,       ///< there are no rates
  Measured,   ///< by `calibrate`, on such a card
  Published,  ///< the maker's figures where there are any, and otherwise scaled
  Scaled,     ///< from another card's, by SMs and clock
};

/// A GPU: the limits that decide how many blocks run at once, and its rates.
struct Card {
  std::string name;
  int major = 0;
  int minor = 0;
  int sms = 0;
  int threads_an_sm = 0;
  int blocks_an_sm = 0;
  int shared_bytes_an_sm = 0;
  int reserved_shared_bytes = 0;  ///< what the driver adds to each block's shared memory
  int registers_an_sm = 65536;
  int l2_bytes = 0;   ///< this and the next: 0 where unknown
  int clock_mhz = 0;  ///< of the SMs, at most
  RateOrigin origin = RateOrigin::None;
  CardRates rates;
  /// From the memory's clock and bus width, where a driver has told those; otherwise 0.
  double peak_dram_gb_per_s = 0;

  /// 90 for sm_90.
  int arch() const { return 10 * major + minor; }
};

}  // namespace wg
