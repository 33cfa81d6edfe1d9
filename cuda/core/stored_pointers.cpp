#include "core/stored_pointers.hpp"

#include <algorithm>
#include <cstring>

namespace wg {

bool may_hold_pointers(const ElementType& element) {
  return element.scalar == Scalar::U64 || element.scalar == Scalar::I64 ||
         (element.scalar == Scalar::U8 && element.channels % sizeof(std::uint64_t) == 0);
}

PointerMap::PointerMap(std::span<const Buffer> buffers,
                       std::span<const std::uint64_t> new_addresses) {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].address == 0) continue;
    moves_.push_back(
        {buffers[i].address, static_cast<std::uint64_t>(buffers[i].bytes()), new_addresses[i]});
  }
  std::ranges::sort(moves_, {}, &Move::from);
}

bool PointerMap::move_pointers_in(std::span<std::byte> bytes) const {
  bool has_moved = false;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    const auto after = std::ranges::upper_bound(moves_, word, {}, &Move::from);
    if (after == moves_.begin() || word - after[-1].from > after[-1].bytes) continue;
    word += after[-1].to - after[-1].from;
    std::memcpy(bytes.data(), &word, sizeof word);
    has_moved = true;
  }
  return has_moved;
}

}  // namespace wg
