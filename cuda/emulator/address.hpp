// A kernel's pointers. Each says what it points into, so a bad index is blamed on the right buffer.
//
// A pointer to global or constant memory is a real address below 2^47, which host code can hold.
// Every allocation starts in the middle of a slot of its own. Any other pointer has a tag in its
// top 24 bits.
#pragma once

#include <array>
#include <cstdint>

namespace wg {

/// Pinned and managed memory lies here. A program maps `DeviceMemory::host_visible_file` there.
constexpr std::uint64_t host_visible_base = std::uint64_t{17} << 40;
constexpr std::uint64_t host_visible_bytes = std::uint64_t{15} << 40;
/// The rest of the device's memory lies here. Host code cannot use these addresses.
constexpr std::uint64_t device_only_base = host_visible_base + host_visible_bytes;
constexpr std::uint64_t device_only_bytes = std::uint64_t{47} << 40;

}  // namespace wg

namespace wg::emu {

enum class Area : std::uint8_t {
  Host,      ///< a null pointer or an ordinary address of the host, all of which is in `offset`
  Global,    ///< by slot
  Constant,  ///< by slot
  Variable,  ///< by index in the module's variables; a launch replaces it with the real address
  Shared,    ///< by index in `Code::shared`
  Local,     ///< in `Code::local`
  Param,     ///< in the kernel's parameters
  Function,  ///< in the module's functions
  Grid,      ///< the driver's workspace for `grid.sync()`
};

constexpr int area_count = 16;
constexpr int area_shift = 60;
constexpr int index_shift = 40;
constexpr std::uint32_t index_mask = (1U << (area_shift - index_shift)) - 1;

/// Slots of one size, which fill whole tebibytes of addresses.
struct Tier {
  std::uint8_t first_tebibyte = 0;
  std::uint8_t tebibytes = 0;
  std::uint8_t slot_shift = 0;  ///< a slot has 2 to the power of this bytes
  Area area = Area::Host;
};

/// Wide slots hold every 32-bit index, but there are few of them. `SlotPool` says who gets which.
constexpr std::array<Tier, 12> tiers{{
    // Pinned and managed memory.
    {17, 8, 36, Area::Global},
    {25, 4, 32, Area::Global},
    {29, 1, 16, Area::Global},
    {30, 2, 24, Area::Global},
    // Device memory.
    {32, 24, 37, Area::Global},
    {56, 8, 32, Area::Global},
    {64, 2, 24, Area::Global},
    {66, 1, 16, Area::Global},
    // Variables.
    {67, 6, 36, Area::Global},
    {73, 1, 24, Area::Global},
    {74, 4, 36, Area::Constant},
    {78, 1, 24, Area::Constant},
}};

constexpr int tebibyte_shift = 40;
/// A slot's number has its tebibyte in the bits from this one up.
constexpr int slot_number_shift = 24;

constexpr auto tier_of_tebibyte = [] {
  std::array<Tier, 128> table{};
  for (const Tier& tier : tiers) {
    for (int i = 0; i < tier.tebibytes; ++i) table[tier.first_tebibyte + i] = tier;
  }
  return table;
}();

struct Address {
  Area area = Area::Host;
  std::uint32_t index = 0;
  /// May be negative. For shared memory it counts from the start of the block's.
  std::int64_t offset = 0;

  constexpr bool has_slot() const { return area == Area::Global || area == Area::Constant; }

  constexpr std::uint64_t bits() const {
    if (!has_slot()) return tagged_bits();
    const std::uint64_t tebibyte = index >> slot_number_shift;
    const std::uint64_t nth = index & ((1U << slot_number_shift) - 1);
    return (tebibyte << tebibyte_shift) +
           ((2 * nth + 1) << (tier_of_tebibyte[tebibyte].slot_shift - 1)) + offset;
  }

  static constexpr Address of(std::uint64_t bits) {
    const std::uint64_t tebibyte = bits >> tebibyte_shift;
    if (tebibyte >= tier_of_tebibyte.size()) {
      const Address tagged = of_tagged(bits);
      if (tagged.area >= Area::Shared) return tagged;
    } else if (const Tier& tier = tier_of_tebibyte[tebibyte]; tier.area != Area::Host) {
      const std::uint64_t half = std::uint64_t{1} << (tier.slot_shift - 1);
      const std::uint64_t nth = (bits - (tebibyte << tebibyte_shift)) >> tier.slot_shift;
      return {tier.area, static_cast<std::uint32_t>(tebibyte << slot_number_shift | nth),
              static_cast<std::int64_t>((bits & (2 * half - 1)) - half)};
    }
    return {Area::Host, 0, static_cast<std::int64_t>(bits)};
  }

  // These two are quicker, for an address that is known to have no slot.
  constexpr std::uint64_t tagged_bits() const {
    return (std::uint64_t{static_cast<std::uint8_t>(area)} << area_shift) +
           (std::uint64_t{index} << index_shift) + static_cast<std::uint64_t>(offset);
  }

  static constexpr Address of_tagged(std::uint64_t bits) {
    const std::uint64_t tag = (bits + (std::uint64_t{1} << (index_shift - 1))) >> index_shift;
    return {static_cast<Area>(tag >> (area_shift - index_shift)),
            static_cast<std::uint32_t>(tag) & index_mask,
            static_cast<std::int64_t>(bits - (tag << index_shift))};
  }

  // An address in the shared space has 32 bits. Those from `shift` up number its array from 1.
  constexpr std::uint32_t shared_bits(unsigned shift) const {
    return ((index + 1) << shift) + static_cast<std::uint32_t>(offset);
  }

  static constexpr Address of_shared(std::uint32_t bits, unsigned shift) {
    const std::uint32_t tag = (bits + (1U << (shift - 1))) >> shift;
    return {Area::Shared, (tag - 1) & index_mask, static_cast<std::int32_t>(bits - (tag << shift))};
  }
};

/// A null pointer, perhaps with a small index. No system puts a program's data this low.
constexpr bool is_near_null(std::uint64_t pointer) {
  constexpr std::uint64_t reach = std::uint64_t{4} << 20;
  return pointer + reach < 2 * reach;
}

}  // namespace wg::emu
