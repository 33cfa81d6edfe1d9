// A card's own memory, and its link to the host's.
#pragma once

#include "model/card.hpp"

namespace wg {

struct CardMemory {
  int mib = 0;
  int clock_khz = 0;
  int bus_bits = 0;
};

CardMemory memory_of(const Card& card);

/// A copy between the host and the device, in either direction. Ordinary host memory is slower than
/// pinned memory, because the driver first copies it to a pinned buffer of its own.
double bus_copy_ms(const Card& card, double bytes, bool is_pinned);
/// A copy within the device's memory, and one within the host's.
double device_copy_ms(const Card& card, double bytes);
double host_copy_ms(double bytes);
double device_fill_ms(const Card& card, double bytes);

}  // namespace wg
