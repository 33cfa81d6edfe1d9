// What a program did and when, and what its memory held. The window draws this.
#pragma once

#include <map>

#include "core/plan.hpp"

namespace wg {

struct CallSite;

/// An allocation, a `__device__` or `__constant__` variable, or an array of the host's own that a
/// copy has used.
struct MemoryBlock {
  enum class Kind : std::uint8_t { Ordinary, Pinned, Managed, Device };

  Kind kind = Kind::Device;
  std::string name;        ///< may be empty
  std::int64_t bytes = 0;  ///< of ordinary memory: as far as its copies show
  std::uint64_t address = 0;
  const CallSite* site = nullptr;  ///< that allocated it; null for a variable or ordinary memory
  const CallSite* freed_at = nullptr;
  ElementType type;        ///< as a kernel uses it. It has no name where nothing shows the type
  std::int64_t width = 0;  ///< in elements; 0 where the accesses show no rows

  bool is_on_host() const { return kind == Kind::Ordinary || kind == Kind::Pinned; }
};

/// One call of the host, or one piece of work in a stream. Its times are estimates, and leave out
/// the time in which only host code runs.
struct TimelineEvent {
  enum class Kind : std::uint8_t {
    Allocate,
    Free,
    Wait,
    Refused,  ///< a call that returned an error, and did nothing
    Upload,
    Download,
    Copy,  ///< within the device or within the host
    Fill,
    Launch,
    Other,  ///< a host function or a graph within a graph
  };
  static constexpr int host = -1;

  Kind kind = Kind::Other;
  const CallSite* site = nullptr;
  const std::string* kernel = nullptr;
  int stream = host;
  double start_ms = 0;
  double end_ms = 0;
  std::int64_t bytes = 0;
  int from = -1;  ///< this and the next: in `ProgramHistory::blocks`
  int to = -1;
  std::int64_t launch = 0;      ///< from 1; 0 for anything else, and for a library's kernel
  int fault = -1;               ///< the first that it caused, in `ProgramRun::faults`
  const char* error = nullptr;  ///< what the call returned, unless that is `cudaSuccess`

  double time_ms() const { return end_ms - start_ms; }
};

/// What an allocation held at one moment.
struct Snapshot {
  std::vector<std::byte> bytes;
  std::vector<std::byte> written;  ///< 1 for each byte that has been written; empty where all have
};
using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// One launch with its data.
struct KeptLaunch {
  std::int64_t number = 0;  ///< from 1
  Plan plan;
  /// By index in `ProgramHistory::blocks`, for each allocation that existed then.
  std::map<int, SnapshotPtr> before, after;
};

struct ProgramHistory {
  std::vector<TimelineEvent> events;  ///< in the order of the calls
  std::vector<MemoryBlock> blocks;
  std::map<std::int64_t, std::shared_ptr<const KeptLaunch>> launches;  ///< by number
  bool is_cut = false;  ///< there were more events than these
};

}  // namespace wg
