#include "runtime/device/pending_uses.hpp"

#include <fmt/core.h>

#include "runtime/device/allocations.hpp"

namespace wg::runtime {
namespace {

constexpr const char* report_of_race =
    "Nothing, at any time. The result depends on which comes first, so it may differ from run to "
    "run, or even look right.";

const char* verb_for(AccessKind kind) {
  return kind == AccessKind::Load ? "reads" : kind == AccessKind::Store ? "writes" : "updates";
}

std::string work_name(const WorkLabel& work) {
  return work.kernel != nullptr ? "the launch of `" + *work.kernel + "`"
                                : "`" + work.site->call + "`";
}

Finding race_finding(const CallSite& site, const PendingUse& other, const Allocation& allocation,
                     std::string message) {
  Finding finding = finding_at(FindingKind::Race, site, std::move(message));
  finding.other_line = other.work.site->line;
  finding.buffer = allocation.region.name;
  finding.cuda_reports = report_of_race;
  return finding;
}

/// Keeps the list short however long a stream goes on without the host waiting for it.
void add_to_list(std::vector<PendingUse>& uses, PendingUse use) {
  constexpr int most_alike = 16;
  const auto is_alike = [&](const PendingUse& other) {
    return other.stamp.slot == use.stamp.slot && other.kind == use.kind;
  };
  // Whatever would race with the older use races with the newer one too.
  std::erase_if(uses, [&](const PendingUse& older) {
    return is_alike(older) && covers(use.ranges, older.ranges);
  });
  if (std::ranges::count_if(uses, is_alike) >= most_alike) {
    // The two oldest become one with the older stamp, so no race is found that is not there.
    const auto oldest = std::ranges::find_if(uses, is_alike);
    const auto next = std::find_if(oldest + 1, uses.end(), is_alike);
    oldest->ranges = united(oldest->ranges, next->ranges);
    uses.erase(next);
  }
  uses.push_back(std::move(use));
}

}  // namespace

void PendingUses::add(const WorkLabel& work, Stamp stamp, const Moment& start, const Touch& touch) {
  const Allocation& allocation = *touch.allocation;
  std::vector<PendingUse>& uses = uses_[allocation.serial];
  for (const PendingUse& other : uses) {
    const bool can_share = other.kind == touch.kind && touch.kind != AccessKind::Store;
    if (can_share || start.follows(other.stamp)) continue;
    const std::optional<std::uint32_t> byte = first_in_both(other.ranges, touch.ranges);
    if (!byte) continue;
    report_.add_fault(race_finding(
        *work.site, other, allocation,
        fmt::format("{} in {} {} {}, and {} on {}, in {}, {} it with nothing to order the two. Put "
                    "both in one stream, or record an event after the first and wait for it with "
                    "`cudaStreamWaitEvent`.",
                    work_name(work), stream_name(work.stream), verb_for(touch.kind),
                    element_in_message(allocation, *byte), work_name(other.work),
                    line_name(*other.work.site, work.site->file), stream_name(other.work.stream),
                    verb_for(other.kind))));
    break;
  }
  add_to_list(uses, {work, stamp, touch.kind, touch.ranges});
}

void PendingUses::check_host_access(const Allocation& allocation, std::int64_t offset,
                                    bool is_write, const CallSite& site) {
  const std::vector<PendingUse>* uses = of(allocation.serial);
  if (uses == nullptr || offset < 0 || offset >= allocation.region.bytes) return;
  const auto byte = static_cast<std::uint32_t>(offset);
  for (const PendingUse& other : *uses) {
    const bool clashes =
        other.kind == AccessKind::Store || (other.kind == AccessKind::Load && is_write);
    if (!clashes || !covers(other.ranges, {{byte, byte + 1}})) continue;
    return report_.add_fault(race_finding(
        site, other, allocation,
        fmt::format("the host {} {}, but has not waited for {} on {}, which {} it. Call "
                    "`cudaDeviceSynchronize()` first, or wait for that stream.",
                    is_write ? "writes" : "reads", element_in_message(allocation, offset),
                    work_name(other.work), line_name(*other.work.site, site.file),
                    verb_for(other.kind))));
  }
}

void PendingUses::retire(const Moment& host) {
  for (auto entry = uses_.begin(); entry != uses_.end();) {
    std::erase_if(entry->second, [&](const PendingUse& use) { return host.follows(use.stamp); });
    entry = entry->second.empty() ? uses_.erase(entry) : std::next(entry);
  }
}

const std::vector<PendingUse>* PendingUses::of(std::uint64_t serial) const {
  const auto found = uses_.find(serial);
  return found == uses_.end() ? nullptr : &found->second;
}

}  // namespace wg::runtime
