#include "runtime/device/page_guards.hpp"

namespace wg::runtime {
namespace {

// Linux allows a process 65,530 separate ranges, and the program needs some of its own.
constexpr std::size_t most_guarded_allocations = 256;
constexpr std::size_t most_guarded_ranges = 16;

std::uint32_t page_below(std::uint32_t byte) {
  return byte - byte % guard_page_bytes;
}

std::uint32_t page_above(std::uint32_t byte) {
  return page_below(byte + guard_page_bytes - 1);
}

/// A page that a copy uses only in part stays open. The program may be reading a file into the rest
/// of it, and the system fails such a call on a closed page.
ByteRanges pages_of(const PendingUse& use, std::uint32_t bytes) {
  ByteRanges pages;
  for (const ByteRange& range : use.ranges) {
    const bool takes_parts = use.work.kernel != nullptr;
    const ByteRange whole{
        takes_parts ? page_below(range.begin) : page_above(range.begin),
        takes_parts || range.end == bytes ? page_above(range.end) : page_below(range.end)};
    if (whole.begin < whole.end) append(pages, whole);
  }
  return pages;
}

}  // namespace

PageGuards::Closed PageGuards::pages_to_close(std::uint64_t serial, std::uint32_t bytes) const {
  Closed closed;
  const std::vector<PendingUse>* uses = uses_.of(serial);
  if (uses == nullptr) return closed;
  for (const PendingUse& use : *uses) {
    if (use.kind == AccessKind::Atomic) continue;
    ByteRanges& pages = use.kind == AccessKind::Load ? closed.to_writes : closed.to_all;
    pages = united(pages, pages_of(use, bytes));
    if (pages.size() > most_guarded_ranges) pages.resize(most_guarded_ranges);
  }
  return closed;
}

void PageGuards::apply(Guarded& guarded, Closed wanted) {
  if (wanted == guarded.closed && !guarded.is_stale) return;
  const auto protect = [&](ByteRange range, PageAccess access) {
    host_.protect(guarded.address + range.begin, range.end - range.begin, access);
  };
  if (guarded.closed != Closed{}) protect({0, page_above(guarded.bytes)}, PageAccess::ReadAndWrite);
  for (const ByteRange& range : wanted.to_writes) protect(range, PageAccess::Read);
  for (const ByteRange& range : wanted.to_all) protect(range, PageAccess::None);
  guarded.closed = std::move(wanted);
  guarded.is_stale = false;
}

void PageGuards::update(const Allocations::Record& record) {
  const std::uint64_t serial = record.allocation->serial;
  if (guarded_.size() >= most_guarded_allocations && !guarded_.contains(serial)) return;
  const auto bytes = static_cast<std::uint32_t>(record.allocation->region.bytes);
  apply(guarded_.try_emplace(serial, Guarded{record.host_address, bytes}).first->second,
        pages_to_close(serial, bytes));
}

void PageGuards::update_all() {
  for (auto& [serial, guarded] : guarded_) apply(guarded, pages_to_close(serial, guarded.bytes));
  std::erase_if(guarded_, [&](const auto& entry) { return uses_.of(entry.first) == nullptr; });
}

void PageGuards::note_opened(const Allocation& allocation) {
  const auto found = guarded_.find(allocation.serial);
  if (found != guarded_.end()) found->second.is_stale = true;
}

void PageGuards::close_freed(const Allocation& allocation) {
  guarded_.erase(allocation.serial);
  const std::uint32_t bytes = page_above(static_cast<std::uint32_t>(allocation.region.bytes));
  host_.protect(allocation.address, bytes, PageAccess::None);
  freed_.emplace_back(allocation.address, bytes);
  if (freed_.size() <= most_guarded_allocations) return;
  host_.protect(freed_.front().first, freed_.front().second, PageAccess::ReadAndWrite);
  freed_.pop_front();
}

void PageGuards::open_new(const Allocation& allocation) {
  std::erase_if(freed_, [&](const auto& freed) {
    const auto& [address, bytes] = freed;
    const bool overlaps = address < allocation.address + allocation.region.bytes &&
                          allocation.address < address + bytes;
    if (overlaps) host_.protect(address, bytes, PageAccess::ReadAndWrite);
    return overlaps;
  });
}

}  // namespace wg::runtime
