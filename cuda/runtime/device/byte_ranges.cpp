#include "runtime/device/byte_ranges.hpp"

#include <algorithm>

namespace wg::runtime {
namespace {

ByteRanges::const_iterator first_ending_after(const ByteRanges& ranges, std::uint32_t byte) {
  return std::ranges::upper_bound(ranges, byte, {}, &ByteRange::end);
}

}  // namespace

void append(ByteRanges& ranges, ByteRange range) {
  if (!ranges.empty() && range.begin <= ranges.back().end) {
    ranges.back().end = std::max(ranges.back().end, range.end);
  } else {
    ranges.push_back(range);
  }
}

ByteRanges united(const ByteRanges& one, const ByteRanges& other) {
  ByteRanges all(one.size() + other.size());
  std::ranges::merge(one, other, all.begin(), {}, &ByteRange::begin, &ByteRange::begin);
  ByteRanges joined;
  for (const ByteRange& range : all) append(joined, range);
  return joined;
}

std::optional<std::uint32_t> first_in_both(const ByteRanges& one, const ByteRanges& other) {
  if (one.size() > other.size()) return first_in_both(other, one);
  for (const ByteRange& range : one) {
    const auto next = first_ending_after(other, range.begin);
    if (next != other.end() && next->begin < range.end) return std::max(next->begin, range.begin);
  }
  return std::nullopt;
}

bool covers(const ByteRanges& whole, const ByteRanges& part) {
  return std::ranges::all_of(part, [&](const ByteRange& range) {
    const auto next = first_ending_after(whole, range.begin);
    return next != whole.end() && next->begin <= range.begin && next->end >= range.end;
  });
}

}  // namespace wg::runtime
