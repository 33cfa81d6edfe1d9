// Device memory that stays from one run to the next.
#pragma once

#include <list>

#include "gpu/device.hpp"

namespace wg {

/// A buffer's `Contents`, as either process has them.
struct Upload {
  std::uint64_t id = 0;  ///< 0 for none
  std::span<const std::byte> bytes;
  /// Once nothing holds this, no plan can ask for these contents again.
  std::shared_ptr<const void> owner;
};

Upload upload_of(const ContentsPtr& contents);

class BufferPool {
 public:
  /// Contents that the latest run did not use stay up to this size in all, so that two plans can
  /// take turns with no upload. They go as soon as memory runs out.
  static constexpr std::size_t max_spare_bytes = std::size_t{512} << 20;

  using Allocate = std::function<GpuAllocation(std::size_t bytes)>;
  using CopyIn = std::function<void(void* to, std::span<const std::byte> from)>;
  BufferPool(Allocate allocate, CopyIn copy_in)
      : allocate_(std::move(allocate)), copy_in_(std::move(copy_in)) {}

  struct Need {
    std::size_t bytes = 0;
    /// Where set, the memory holds these and must not be written. Needs with the same ones share.
    const Upload* contents = nullptr;
  };

  /// Memory for each need, until the next call. What is no longer needed is freed first.
  std::vector<void*> take(const std::vector<Need>& needs);
  /// Memory of the caller's own, for which spare contents make room.
  GpuAllocation allocate(std::size_t bytes);
  void clear() { blocks_.clear(); }

 private:
  struct Block {
    GpuAllocation memory;
    std::size_t bytes = 0;
    std::uint64_t contents_id = 0;
    std::weak_ptr<const void> owner;
    bool is_taken = false;
  };

  Block* take_holder(const Need& need);
  Block* take_vacant(const Need& need);
  Block* take_block(std::list<Block>::iterator block);
  void free_untaken(std::size_t spare_bytes);

  Allocate allocate_;
  CopyIn copy_in_;
  std::list<Block> blocks_;  ///< the latest taken first
};

}  // namespace wg
