#pragma once

#include <atomic>

#include "emulator/emulator.hpp"
#include "observers/check/shared_by_region.hpp"

namespace wg::check {

/// Keeps each page of global memory as it was before a launch first changed it. Each thread of the
/// launch has a log of its own, and all share one `Claims`.
class UndoLog final : public Observer {
 private:
  enum class PageState : std::uint8_t { Untouched, BeingKept, Kept };
  struct PageStates {
    explicit PageStates(const Region& region);

    std::span<std::byte> marks;  ///< as `Allocation::written_marks`
    std::vector<std::atomic<PageState>> states;
  };

 public:
  using Claims = SharedByRegion<PageStates>;

  explicit UndoLog(Claims& claims) : claims_(claims) {}

  /// Puts back this log's pages, and which of their bytes count as written.
  void undo() const;

  unsigned wants() const override { return ComingStores; }
  void on_coming_store(const Access& access) override;

 private:
  struct Copy {
    std::span<std::byte> place;
    std::byte filler{};            ///< where all bytes are the same, as those of fresh memory are
    std::vector<std::byte> bytes;  ///< or else
  };

  void keep_page(const Region& region, PageStates& pages, std::size_t page);
  void keep(std::span<std::byte> whole, std::size_t page);

  Claims::View claims_;
  std::vector<Copy> copies_;
};

}  // namespace wg::check
