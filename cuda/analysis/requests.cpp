#include "analysis/requests.hpp"

#include <algorithm>
#include <span>

namespace wg {
namespace {

using Offsets = std::array<std::uint32_t, warp_size>;

std::span<std::uint32_t> distinct_offsets(const Request& request, int first_lane, int lanes,
                                          Offsets& storage) {
  auto* end = storage.begin();
  for (int lane = first_lane; lane < first_lane + lanes; ++lane) {
    if (has_lane(request.active, lane)) *end++ = request.offsets[lane];
  }
  if (!std::is_sorted(storage.begin(), end)) std::sort(storage.begin(), end);
  return {storage.begin(), std::unique(storage.begin(), end)};
}

Cost sectors(const Request& request) {
  Offsets storage;
  const auto offsets = distinct_offsets(request, 0, warp_size, storage);
  Cost cost{0, divide_up(static_cast<int>(offsets.size() * request.width), sector_bytes)};
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (i == 0 || offsets[i] / sector_bytes != offsets[i - 1] / sector_bytes) ++cost.actual;
  }
  return cost;
}

// A wavefront carries 128 bytes, so 8-byte accesses go by half warps and 16-byte ones by quarters.
// Lanes that want the same word share it; different words of one bank take turns.
Cost wavefronts(const Request& request) {
  const int lanes = static_cast<int>(bank_count * bank_bytes / std::max(request.width, bank_bytes));
  Cost cost;
  for (int first = 0; first < warp_size; first += lanes) {
    Offsets storage;
    std::array<int, bank_count> turns{};
    std::int64_t last_word = -1;
    for (const std::uint32_t offset : distinct_offsets(request, first, lanes, storage)) {
      const std::int64_t word = offset / bank_bytes;
      if (word != last_word) ++turns[word % bank_count];
      last_word = word;
    }
    cost.actual += std::ranges::max(turns);
    cost.least += last_word >= 0 ? 1 : 0;
  }
  return cost;
}

}  // namespace

Cost cost_of(const Request& request) {
  return is_global(request.site.action) ? sectors(request) : wavefronts(request);
}

}  // namespace wg
