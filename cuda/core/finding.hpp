// A fault or a piece of advice, in words.
#pragma once

#include <optional>
#include <string>

#include "core/geometry.hpp"

namespace wg {

/// docs/checking.md and docs/programs.md say what each means.
enum class FindingKind : std::uint8_t {
  // Faults of a kernel or of a program.
  Compile,
  Launch,
  Unsupported,
  OutOfBounds,
  Misaligned,
  Uninitialised,
  Unwritten,
  Race,
  Barrier,
  WarpMask,
  Endless,
  Stack,
  Assert,
  WrongResult,
  Budget,
  Api,
  HostPointer,
  DevicePointer,
  Freed,
  Exit,
  Timeout,
  Error,  ///< the check itself failed

  // Advice.
  Uncoalesced,
  BankConflict,
  Divergence,
  Double,
  LocalMemory,
  PartialWarp,
  Overwritten,
  Unchecked,
  NotFinite,
  Warning,
  Unsynchronized,
  UnusedResult,
  Leak,
};

/// As reports and JSON spell it: "out-of-bounds".
std::string kind_name(FindingKind kind);

/// Those of one cause are merged into the first.
struct Finding {
  FindingKind kind = FindingKind::Error;
  int pass = 0;  ///< which launch of the plan or of the program, from 0
  std::string file;
  int line = 0;
  int column = 0;
  int other_line = 0;  ///< of a race's other access, say; 0 for none
  std::string buffer;
  std::optional<Index3> block;  ///< this and the next: of the first occurrence
  std::optional<Index3> thread;
  std::int64_t count = 1;
  std::string message;                 ///< what happened, and the likely cure
  std::string cuda_reports;            ///< what CUDA would say of it, and when
  std::optional<std::int64_t> offset;  ///< in bytes from the start of `buffer`, where that is known
  int launch_line = 0;                 ///< for a finding in a program's kernel
};

/// "blur.cu:8:3: race: ...".
std::string to_text(const Finding& finding);

}  // namespace wg
