#include "core/finding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wg {

std::string kind_name(FindingKind kind) {
  switch (kind) {
    case FindingKind::Compile:
      return "compile";
    case FindingKind::Launch:
      return "launch";
    case FindingKind::Unsupported:
      return "unsupported";
    case FindingKind::OutOfBounds:
      return "out-of-bounds";
    case FindingKind::Misaligned:
      return "misaligned";
    case FindingKind::Uninitialised:
      return "uninitialised";
    case FindingKind::Unwritten:
      return "unwritten";
    case FindingKind::Race:
      return "race";
    case FindingKind::Barrier:
      return "barrier";
    case FindingKind::WarpMask:
      return "warp-mask";
    case FindingKind::Endless:
      return "endless";
    case FindingKind::Stack:
      return "stack";
    case FindingKind::Assert:
      return "assert";
    case FindingKind::WrongResult:
      return "wrong-result";
    case FindingKind::Budget:
      return "budget";
    case FindingKind::Api:
      return "api";
    case FindingKind::HostPointer:
      return "host-pointer";
    case FindingKind::DevicePointer:
      return "device-pointer";
    case FindingKind::Freed:
      return "freed";
    case FindingKind::Exit:
      return "exit";
    case FindingKind::Timeout:
      return "timeout";
    case FindingKind::Error:
      return "error";
    case FindingKind::Uncoalesced:
      return "uncoalesced";
    case FindingKind::BankConflict:
      return "bank-conflict";
    case FindingKind::Divergence:
      return "divergence";
    case FindingKind::Double:
      return "double";
    case FindingKind::LocalMemory:
      return "local-memory";
    case FindingKind::PartialWarp:
      return "partial-warp";
    case FindingKind::Overwritten:
      return "overwritten";
    case FindingKind::Unchecked:
      return "unchecked";
    case FindingKind::NotFinite:
      return "not-finite";
    case FindingKind::Warning:
      return "warning";
    case FindingKind::Unsynchronized:
      return "unsynchronized";
    case FindingKind::UnusedResult:
      return "unused-result";
    case FindingKind::Leak:
      return "leak";
  }
  return "";
}

std::string to_text(const Finding& finding) {
  std::string where = finding.file;
  if (finding.line > 0) where += fmt::format(":{}:{}", finding.line, std::max(finding.column, 1));
  return fmt::format("{}{}{}: {}", where, where.empty() ? "" : ": ", kind_name(finding.kind),
                     finding.message);
}

}  // namespace wg
