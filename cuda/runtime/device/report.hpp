// Gathers a program's findings.
#pragma once

#include <utility>

#include "runtime/program_run.hpp"

namespace wg::runtime {

/// "line 12", or "util.cu:12" where that is not the file `seen_from`.
std::string line_name(const CallSite& site, const std::string& seen_from);

/// Findings of one kind, line and buffer are counted with the first.
class Report {
 public:
  explicit Report(ProgramRun& run) : run_(run) {}

  void add_fault(Finding finding) {
    const int index = add(run_.faults, std::move(finding));
    if (first_new_fault_ < 0) first_new_fault_ = index;
  }
  void add_advice(Finding finding) { add(run_.advice, std::move(finding)); }
  /// The first fault that has occurred since this was last called, in `ProgramRun::faults`; or -1.
  int take_new_fault() { return std::exchange(first_new_fault_, -1); }

 private:
  /// Returns its index, or -1 where the list is full.
  static int add(std::vector<Finding>& findings, Finding finding);

  ProgramRun& run_;
  int first_new_fault_ = -1;
};

inline Finding finding_at(FindingKind kind, const CallSite& site, std::string message) {
  return {.kind = kind, .file = site.file, .line = site.line, .message = std::move(message)};
}

}  // namespace wg::runtime
