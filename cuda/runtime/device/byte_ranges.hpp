// Sets of bytes within one allocation.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace wg::runtime {

struct ByteRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool operator==(const ByteRange&) const = default;
};

/// In rising order, with a gap between any two.
using ByteRanges = std::vector<ByteRange>;

/// `range` must not begin before the last one does.
void append(ByteRanges& ranges, ByteRange range);
ByteRanges united(const ByteRanges& one, const ByteRanges& other);
/// The first byte that is in both.
std::optional<std::uint32_t> first_in_both(const ByteRanges& one, const ByteRanges& other);
bool covers(const ByteRanges& whole, const ByteRanges& part);

}  // namespace wg::runtime
