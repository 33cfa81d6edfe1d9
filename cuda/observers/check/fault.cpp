#include "observers/check/fault.hpp"

#include <tuple>

namespace wg::check {
namespace {

bool are_one_array(const Region* one, const Region* other) {
  if (one == other) return true;
  return one != nullptr && other != nullptr && one->allocation != nullptr &&
         other->allocation != nullptr && one->buffer == other->buffer && one->name == other->name &&
         one->allocation->origin == other->allocation->origin;
}

}  // namespace

void FaultLog::add(const Fault& fault) {
  if (listener) listener(fault);
  const auto cause = [](const Fault& f) {
    return std::tie(f.cause, f.party.place.line, f.party.place.file);
  };
  const auto order = [](const Index3& block) { return std::tie(block.z, block.y, block.x); };
  for (Fault& known : faults_) {
    if (cause(known) != cause(fault) || !are_one_array(known.region, fault.region)) continue;
    const std::int64_t count = known.count + fault.count;
    if (order(fault.party.block) < order(known.party.block)) known = fault;
    known.count = count;
    return;
  }
  faults_.push_back(fault);
}

std::vector<Fault> FaultLog::in_order() const {
  std::vector<Fault> sorted = faults_;
  std::ranges::sort(sorted, {}, [](const Fault& fault) {
    const Place& place = fault.party.place;
    // Allocations get their ids in the order in which the host's threads happen to reach them.
    const Region* region = fault.region;
    const bool is_allocated = region != nullptr && region->allocation != nullptr;
    return std::tuple(fault.cause, place.file, place.line, region != nullptr && !is_allocated,
                      is_allocated        ? static_cast<std::int64_t>(region->allocation->serial)
                      : region != nullptr ? region->id
                                          : -1);
  });
  return sorted;
}

}  // namespace wg::check
