// The emulated device's global and constant memory.
#pragma once

#include "core/plan.hpp"
#include "emulator/address.hpp"
#include "emulator/allocation.hpp"

namespace wg {

/// Allocations at real addresses, which kernels and host code can store. Its functions are safe on
/// any thread, but nothing may be freed while a launch that uses it runs.
class DeviceMemory {
 public:
  DeviceMemory();
  /// A plan's buffers and its programs' variables, as they are before the first launch. This costs
  /// no more than the pages that are then touched. Unwritten buffers read as zeros.
  explicit DeviceMemory(const Plan& plan);
  DeviceMemory(DeviceMemory&&) noexcept;
  DeviceMemory& operator=(DeviceMemory&&) noexcept;
  ~DeviceMemory();

  /// Null if there is no room, as for more than `max_buffer_bytes`. The bytes start as zeros.
  /// Device and heap memory counts as unwritten, and the other kinds as written.
  Allocation* allocate(std::int64_t bytes, MemoryKind kind);
  /// Registered memory: it has an ordinary host address, but bytes of its own here. Null if there
  /// is no room, or if it overlaps memory that is registered already.
  Allocation* adopt(std::uint64_t host_address, std::int64_t bytes);
  /// Gives it a second, ordinary host address, as the host's copy of a `__managed__` variable has.
  void add_alias(std::uint64_t host_address, Allocation& allocation);
  void free(Allocation& allocation);

  /// The allocation that this address is in or has strayed from, even if it is freed. Null for
  /// a null pointer, and for an ordinary host address that is neither registered nor an alias.
  Allocation* find(std::uint64_t address);
  /// Where `find(address)` starts: at its `address`, or at the alias that `address` is in.
  std::uint64_t start_of(std::uint64_t address);
  /// In the order in which they were allocated.
  void for_each_live(const std::function<void(Allocation&)>& visit);
  std::int64_t live_bytes() const;

  /// Allocates and initialises the program's variables, unless that has been done.
  void load(const ProgramPtr& program);
  /// Loads a second build of `loaded`. The two share every variable that both define alike.
  void load_other_build(const ProgramPtr& program, const ProgramPtr& loaded);
  // These two load the program. Null where it has no such variable in global or constant memory.
  Allocation* variable(const ProgramPtr& program, const std::string& symbol);
  /// By its index in the variables of the program's module.
  Allocation* variable(const ProgramPtr& program, int index);

  // By index in the plan that this was made from.
  std::span<std::byte> buffer(int index) const;
  Allocation& buffer_allocation(int index) const;

  /// The limit of `malloc()` in kernels, which is 8 MiB at first.
  void set_heap_bytes(std::int64_t bytes);
  std::int64_t heap_bytes() const;
  /// The limit of each thread's stack, which is 1 KiB at first.
  void set_stack_bytes(std::int64_t bytes);
  std::int64_t stack_bytes() const;

  /// The descriptor of the `SharedPages` that hold all pinned and managed memory. They are made on
  /// first need.
  int host_visible_file();
  std::uint64_t offset_in_host_visible_file(const Allocation& allocation);

  /// Memory with the same addresses, which copies each allocation when it is first found. Making it
  /// costs next to nothing. This memory must outlive it, and is not changed by it.
  DeviceMemory scratch_copy() const;
  /// Of a scratch copy: the live allocations that it has copied, with the original's contents.
  std::vector<Buffer> copied_buffers() const;

  /// Called before a launch first uses a registered allocation, and before a scratch copy copies
  /// one. It is called under a lock, and must not call this memory's functions.
  std::function<void(Allocation&)> on_registered_use;
  /// Calls that, if `allocation` is registered.
  void note_use(Allocation& allocation);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wg
