#pragma once

#include <string>
#include <vector>

#include "kernel/record.hpp"

namespace wg {

enum class FaultKind {
  OutOfBounds,
  Misaligned,
  UnsetShared,  ///< a read of shared memory that no thread had written
  SharedRace,   ///< two threads, one word, a write among them and no barrier between
  Overwritten,  ///< a second write to an output pixel
};

/// The first occurrence of one kind of fault at one site, and how often it recurred.
struct Fault {
  FaultKind kind = FaultKind::OutOfBounds;
  Site site;
  Point block;
  Point thread;
  const char* buffer = "";
  std::int64_t offset = 0;
  std::int64_t buffer_bytes = 0;
  std::int64_t count = 1;
};

/// Adds `fault`, or counts it with an earlier one of the same kind and site.
void merge_fault(std::vector<Fault>& faults, const Fault& fault);

/// One sentence that names the thread, the address and the source line.
std::string describe(const Fault& fault);

/// What happened to one output pixel.
enum class Damage : std::uint8_t {
  Unwritten,
  None,
  Overwritten,
  Raced,  ///< written by a thread that had read unset or raced shared memory
};

}  // namespace wg
