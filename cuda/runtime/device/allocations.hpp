// A program's allocations, and what its pointers point to.
#pragma once

#include <map>
#include <unordered_map>

#include "emulator/device_memory.hpp"
#include "runtime/device/host.hpp"
#include "runtime/program_run.hpp"

namespace wg::runtime {

/// Where a pointer points.
struct Location {
  Address address = 0;
  Allocation* allocation = nullptr;  ///< null for ordinary host memory
  std::int64_t offset = 0;

  /// Its bytes are in the program's process only.
  bool is_in_program() const {
    return allocation == nullptr || allocation->kind == MemoryKind::Registered;
  }
  std::span<std::byte> bytes(std::int64_t skip, std::int64_t count) const {
    return allocation->bytes.subspan(offset + skip, count);
  }
};

bool is_shared_with_host(const Allocation& allocation);
bool is_on_device(const Allocation* allocation);

/// "`d_out` (allocated on line 12)", or "the memory allocated on line 12".
std::string name_in_message(const Allocation& allocation);
/// "`d_out[7]`", or failing a name and a type, "byte 28 of ...".
std::string element_in_message(const Allocation& allocation, std::int64_t offset);

class Allocations {
 public:
  struct Record {
    Allocation* allocation = nullptr;
    const CallSite* site = nullptr;  ///< null for a variable
    unsigned flags = 0;              ///< of `cudaHostAlloc`
    Address host_address = 0;        ///< where the host's code finds it
    bool may_stay = false;           ///< not freeing it is no leak
  };

  /// The emulator holds up to `room_bytes`, and the card would hold `card_bytes`.
  Allocations(Host& host, std::int64_t card_bytes, std::int64_t room_bytes);

  DeviceMemory& memory() { return memory_; }
  std::int64_t card_bytes() const { return card_bytes_; }
  /// The first file is the one whose lines need no file name in messages.
  void add_sources(const std::vector<SourceFile>& files);
  std::string line_name(const CallSite& site) const;
  /// The text of the file that has this call; empty where that is not known.
  std::string_view source_of(const CallSite& site) const;

  /// Refuses the call where there is no room.
  Allocation& allocate(std::uint64_t bytes, MemoryKind kind, const CallSite& site);
  Allocation& adopt(Address address, std::uint64_t bytes, const CallSite& site);
  /// Has the host's copy of a `__managed__` variable share the device's bytes.
  bool share_variable(Allocation& variable, Address on_host);
  void free(Allocation& allocation, const CallSite& site);

  Location locate(Address address);
  /// For a call that uses `bytes` bytes there as its `role`, such as "destination". Refuses the
  /// call where the pointer is null or freed, or those bytes pass the allocation's end.
  Location locate(Address address, std::uint64_t bytes, const char* role);

  /// Null for what a kernel allocated, and for a variable that the host does not share.
  Record* record_of(const Allocation& allocation);
  /// By `Allocation::serial`.
  const std::map<std::uint64_t, Record>& records() const { return records_; }

 private:
  void require_room(std::uint64_t bytes, MemoryKind kind) const;
  /// Tells the program of the addresses of pinned and managed memory. False if it cannot have them.
  bool share_range();
  Allocation& note(Allocation& allocation, const CallSite& site);

  Host& host_;
  DeviceMemory memory_;
  std::int64_t card_bytes_;
  std::int64_t room_bytes_;
  bool is_mapped_ = false;
  std::vector<SourceFile> sources_;
  std::map<std::uint64_t, Record> records_;
  std::unordered_map<const CallSite*, std::string> names_;
};

}  // namespace wg::runtime
