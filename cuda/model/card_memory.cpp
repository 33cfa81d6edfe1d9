#include "model/card_memory.hpp"

#include <utility>

namespace wg {

CardMemory memory_of(const Card& card) {
  static constexpr std::pair<const char*, CardMemory> known[] = {
      {"H100", {81'079, 2'619'000, 5120}},    {"H200", {143'156, 3'201'000, 6016}},
      {"A100", {40'960, 1'215'000, 5120}},    {"RTX 4090", {24'576, 10'501'000, 384}},
      {"RTX 3060", {12'288, 7'501'000, 192}}, {"T4", {15'360, 5'001'000, 256}}};
  for (const auto& [name, memory] : known) {
    if (card.name.find(name) != std::string::npos) return memory;
  }
  // A card file has only a rate. These figures give that rate by the usual formula.
  constexpr int bus_bits = 256;
  return {8192, static_cast<int>(card.rates.dram_gb_per_s * 1e6 * 8 / 2 / bus_bits), bus_bits};
}

// The rates and the fixed times below were timed between events on an H100 with PCIe 5.

double bus_copy_ms(const Card& card, double bytes, bool is_pinned) {
  // Older cards have half or a quarter of that bus.
  const double pinned_gb_per_s = card.arch() >= 90 ? 52 : card.arch() >= 80 ? 26 : 13;
  return is_pinned ? 0.003 + bytes / (pinned_gb_per_s * 1e6) : 0.008 + host_copy_ms(bytes);
}

double device_copy_ms(const Card& card, double bytes) {
  return 0.005 + 2 * bytes / (card.rates.dram_gb_per_s * 1e6);
}

double host_copy_ms(double bytes) {
  constexpr double host_gb_per_s = 10;
  return bytes / (host_gb_per_s * 1e6);
}

double device_fill_ms(const Card& card, double bytes) {
  return 0.002 + bytes / (card.rates.dram_gb_per_s * 1e6);
}

}  // namespace wg
