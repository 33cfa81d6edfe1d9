#include "observers/check/undo_log.hpp"

#include <cstring>
#include <thread>

namespace wg::check {
namespace {

constexpr std::size_t undo_page_bytes = 4096;

}  // namespace

UndoLog::PageStates::PageStates(const Region& region)
    : marks(region.allocation->written_marks()), states(region.bytes / undo_page_bytes + 1) {}

void UndoLog::on_coming_store(const Access& access) {
  PageStates& pages = claims_[*access.region];
  const auto see_to = [&](std::size_t page) {
    if (pages.states[page] != PageState::Kept) keep_page(*access.region, pages, page);
  };
  // An access is aligned, so each lane stays within a page.
  if (access.lowest / undo_page_bytes == access.highest / undo_page_bytes) {
    return see_to(access.lowest / undo_page_bytes);
  }
  for (int lane = 0; lane < warp_size; ++lane) see_to(access.offsets[lane] / undo_page_bytes);
}

void UndoLog::keep_page(const Region& region, PageStates& pages, std::size_t page) {
  std::atomic<PageState>& state = pages.states[page];
  if (auto expected = PageState::Untouched;
      !state.compare_exchange_strong(expected, PageState::BeingKept)) {
    while (state != PageState::Kept) std::this_thread::yield();
    return;
  }
  try {
    keep(region.allocation->bytes, page);
    if (!pages.marks.empty()) keep(pages.marks, page);
  } catch (...) {
    state = PageState::Kept;  // so that no other thread waits for ever
    throw;
  }
  state = PageState::Kept;
}

void UndoLog::keep(std::span<std::byte> whole, std::size_t page) {
  const std::size_t start = page * undo_page_bytes;
  const std::span<std::byte> place =
      whole.subspan(start, std::min(undo_page_bytes, whole.size() - start));
  // Were a fresh page read before it is written, the system would map it twice, and the second time
  // would interrupt every other thread.
  std::byte zero{};
  std::atomic_ref(place[0]).compare_exchange_strong(zero, zero);
  Copy& copy = copies_.emplace_back(place, place[0]);
  if (std::memcmp(place.data(), place.data() + 1, place.size() - 1) != 0) {
    copy.bytes.assign(place.begin(), place.end());
  }
}

void UndoLog::undo() const {
  for (const Copy& copy : copies_) {
    if (copy.bytes.empty()) {
      std::ranges::fill(copy.place, copy.filler);
    } else {
      std::ranges::copy(copy.bytes, copy.place.begin());
    }
  }
}

}  // namespace wg::check
