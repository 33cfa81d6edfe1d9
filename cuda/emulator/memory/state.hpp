#pragma once

#include <mutex>
#include <unordered_map>

#include "emulator/device_memory.hpp"
#include "emulator/memory/slot_pool.hpp"
#include "platform/shared_pages.hpp"

namespace wg {

/// Whoever calls its functions holds `mutex`.
struct DeviceMemory::State {
  /// The first bytes of an allocation.
  struct Part {
    std::int64_t bytes = 0;
    std::uint64_t address = 0;  ///< the allocation's own
  };
  /// The addresses of a program's variables, by index in its module; 0 for none.
  using Variables = std::vector<std::uint64_t>;

  // device_memory.cpp
  Allocation* allocate(std::int64_t bytes, MemoryKind kind, ptx::Space space = ptx::Space::Global);
  /// Starts a new allocation at this address, with no bytes yet.
  Allocation& place(std::uint64_t address, std::int64_t bytes, MemoryKind kind);
  std::optional<emu::Address> take_slot(std::int64_t bytes, MemoryKind kind, ptx::Space space);
  static void give_own_bytes(Allocation& allocation);
  SharedPages& file();
  /// Of the allocation that `address` leads to: its own address, and the one it has on that way.
  std::pair<std::uint64_t, std::uint64_t> starts_of(std::uint64_t address);
  Allocation* find(std::uint64_t address);
  Allocation* copy_from_original(std::uint64_t address);

  // loading.cpp
  void add_buffer(const Buffer& buffer, int index);
  const Variables* find_variables(const ProgramPtr& program);
  /// Those that `variables` has already are left as they are.
  const Variables& load(const ProgramPtr& program, Variables variables = {});

  std::mutex mutex;
  emu::SlotPool slots;
  std::unordered_map<std::uint64_t, Allocation> allocations;  ///< by address
  std::map<std::uint64_t, Part> host_ranges;  ///< by the ordinary host address that leads there
  std::map<ProgramPtr, Variables> programs;
  std::vector<Part> buffers;  ///< a plan's
  std::unique_ptr<SharedPages> host_visible;

  std::uint64_t serials = 0;
  std::int64_t live_bytes = 0;
  std::int64_t heap_used = 0;
  std::int64_t heap_bytes = std::int64_t{8} << 20;
  std::int64_t stack_bytes = 1024;

  // For a scratch copy.
  State* original = nullptr;
  std::function<void(Allocation&)> on_original_use;
  std::vector<std::uint64_t> copied;
};

}  // namespace wg
