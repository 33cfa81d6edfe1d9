#pragma once

#include "emulator/region.hpp"
#include "emulator/zeroed_bytes.hpp"

namespace wg {

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed, Registered, Variable, KernelHeap };

/// One piece of global or constant memory. It never moves. Once it is freed it can still be found,
/// until its address is used again; the same object then stands for the new allocation.
struct Allocation {
  std::uint64_t serial = 0;  ///< counts up, and is never used again
  /// A multiple of 512 below 2^47. For registered memory it is the host's own.
  std::uint64_t address = 0;
  std::span<std::byte> bytes;  ///< empty once it is freed
  MemoryKind kind = MemoryKind::Device;
  bool is_freed = false;
  Region region;  ///< its name and size

  // For messages. Whoever allocates or frees sets them.
  std::string origin;  ///< this and the next: "line 12" or "util.cu:12"
  std::string freed_at;
  int element_bytes = 0;  ///< 0 where it is not known, and an access's width stands for it

  // For the check of unset memory. The ranges must lie within the allocations.
  void mark_written(std::int64_t offset, std::int64_t count);
  /// Makes these bytes written or unwritten as those of `from` are.
  void copy_written(std::int64_t offset, const Allocation& from, std::int64_t from_offset,
                    std::int64_t count);
  /// True if none of these bytes was written.
  bool is_unwritten(std::int64_t offset, std::int64_t count) const;
  /// A byte for each byte, which is 1 once that is written. Empty where all are written. The
  /// threads of a launch may call this at the same time.
  std::span<std::byte> written_marks();
  /// No byte before this one is unwritten.
  std::size_t written_prefix() const { return is_all_written_ ? bytes.size() : written_prefix_; }
  /// Brings that up to date with the marks, and drops them if all are set. No launch may be
  /// running.
  void settle_marks();

 private:
  friend class DeviceMemory;

  std::span<std::byte> marks();

  std::string symbol_;  ///< of a variable
  emu::ZeroedBytes own_bytes_;
  Mapping own_copy_;  ///< of a buffer's contents, in place of `own_bytes_`
  bool is_all_written_ = false;
  emu::ZeroedBytes marks_;  ///< made once only a part is written
  std::size_t written_prefix_ = 0;
};

}  // namespace wg
