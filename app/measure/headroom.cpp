#include "measure/headroom.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "measure/estimates.hpp"

namespace wg {

CardLimit card_limit_of(const Job& job, const Estimate& estimate, const Card& card) {
  constexpr double line_bytes = 128;
  // A kernel may leave part of its input unread, and data that stays in L2 never comes from DRAM.
  const double bytes = std::min(job.bytes_moved(), estimate.traffic.requested_bytes);
  const double dram_ms =
      std::min(bytes, estimate.traffic.dram_bytes) / card.rates.dram_gb_per_s / 1e6;
  const double l2_ms = bytes / line_bytes * card.rates.line_load_ps / 1e9;
  return {card.rates.launch_us / 1e3, std::max(dram_ms, l2_ms),
          estimate.traffic.flops / ceilings_of(card).gflops / 1e6};
}

std::string headroom_advice(const CardLimit& limit, double time_ms) {
  constexpr double close_ratio = 1.25;  // nine estimates in ten are about this near the truth
  const bool is_memory = limit.memory_ms >= limit.arithmetic_ms;
  const std::string least = fmt::format(
      "The card needs {} just to {}. ", duration_text(limit.time_ms()),
      limit.launch_ms > std::max(limit.memory_ms, limit.arithmetic_ms) ? "launch so small a kernel"
      : is_memory ? "read the input and write the result"
                  : "do this kernel's arithmetic");
  if (time_ms > close_ratio * limit.time_ms()) {
    return least + fmt::format("Tuning can make this kernel at most {} times as fast.",
                               fixed(time_ms / limit.time_ms(), 1));
  }
  if (limit.launch_ms > limit.time_ms() / 2)
    return least + "Use more data to see what tuning gains.";
  return least + fmt::format("You can stop tuning: only {} can help now.",
                             is_memory ? "moving less data" : "doing less arithmetic");
}

}  // namespace wg
