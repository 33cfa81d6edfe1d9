#include "emulator/run/budget.hpp"

namespace wg::emu {

void Budget::reset(bool is_limited) {
  spent_ = 0;
  limit_ = is_limited ? block_step_allowance : INT64_MAX;
  looks_after_ = limit_ / 8;
  touched_ = {};
}

void Budget::earn(const Access& access) {
  constexpr std::uint32_t sector_bytes = 32;
  const Region& region = *access.region;
  std::vector<bool>& touched = touched_[region];
  if (touched.empty()) touched.resize(region.bytes / sector_bytes + 1);

  const int lanes = access.lowest == access.highest ? 1 : warp_size;
  for (int lane = 0; lane < lanes; ++lane) {
    const std::uint32_t sector = access.offsets[lane] / sector_bytes;
    if (touched[sector]) continue;
    touched[sector] = true;
    limit_ = std::min(limit_ + steps_per_new_sector, spent_ + block_step_allowance);
  }
}

}  // namespace wg::emu
