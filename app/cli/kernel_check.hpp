// One kernel's check, as the flags of `check` ask for it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/arguments.hpp"
#include "course/grading.hpp"

namespace wg {

class KernelCheck {
 public:
  /// Runs the answer of `--expect`. Throws `UsageError`, or `KernelError` for a fault in that.
  /// Unless `quiet`, guesses go to standard error.
  KernelCheck(const Arguments& arguments, bool quiet);

  Grade check(const Setup& setup, const RunControl& control = {}) const;
  /// The grade of a kernel that could not be checked.
  Grade failure(Finding fault) const;
  std::vector<Budget> budgets() const;
  /// The file of `--expect`; empty where that names none.
  std::string answer_path() const;

 private:
  Grade check_on_own_data(Setup setup, const RunControl& control) const;

  std::string expect_;
  bool quiet_;
  std::optional<Grader> grader_;
};

/// With the keys `passed`, `faults`, `advice`, `sizes`, `budgets` and `pairing`.
nlohmann::ordered_json grade_json(const Grade& grade);

/// Lines that say which kernel and which parameters stood for the answer's, where that is not
/// plain.
std::string pairing_text(const Grade& grade);

}  // namespace wg
