// Pointers that a program's launch finds in its data. A GPU has the buffers at other addresses than
// the emulator had, so these must be changed to match.
#pragma once

#include <span>

#include "core/plan.hpp"

namespace wg {

/// Whether a buffer of this type may hold pointers: it has 64-bit integers, or structs with members
/// of several types. In other numbers, any bits that look like an address are there by chance.
bool may_hold_pointers(const ElementType& element);

/// Moves pointers from the addresses that a plan's buffers had to new ones.
class PointerMap {
 public:
  /// `new_addresses` has one for each buffer. Buffers with no `address` are left out.
  PointerMap(std::span<const Buffer> buffers, std::span<const std::uint64_t> new_addresses);

  /// Changes each aligned 8-byte word that points into a buffer or to its end. Returns whether
  /// there was one.
  bool move_pointers_in(std::span<std::byte> bytes) const;

 private:
  struct Move {
    std::uint64_t from = 0;
    std::uint64_t bytes = 0;
    std::uint64_t to = 0;
  };

  std::vector<Move> moves_;  ///< by `from`
};

}  // namespace wg
