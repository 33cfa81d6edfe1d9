// Gathers a program's findings.
#pragma once

#include "runtime/program_run.hpp"

namespace wg::runtime {

/// "line 12", or "util.cu:12" where that is not the file `seen_from`.
std::string line_name(const CallSite& site, const std::string& seen_from);

/// Findings of one kind, line and buffer are counted with the first.
class Report {
 public:
  explicit Report(ProgramRun& run) : run_(run) {}

  void add_fault(Finding finding) { add(run_.faults, std::move(finding)); }
  void add_advice(Finding finding) { add(run_.advice, std::move(finding)); }

 private:
  static void add(std::vector<Finding>& findings, Finding finding);

  ProgramRun& run_;
};

inline Finding finding_at(FindingKind kind, const CallSite& site, std::string message) {
  return {.kind = kind, .file = site.file, .line = site.line, .message = std::move(message)};
}

}  // namespace wg::runtime
