// What the device says of itself.
#pragma once

#include <driver_types.h>

#include <optional>

#include "model/card.hpp"

namespace wg::runtime {

std::int64_t memory_bytes_of(const Card& card);
/// The most that a kernel can opt in to.
int most_shared_bytes_of(const Card& card);

cudaDeviceProp properties_of(const Card& card);
/// None for a number that is no `cudaDeviceAttr`. A feature that the emulator lacks gives 0.
std::optional<int> attribute_of(const Card& card, int attribute);

}  // namespace wg::runtime
