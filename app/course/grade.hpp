// What grading makes of one submission.
#pragma once

#include "course/budgets.hpp"
#include "course/pairing.hpp"

namespace wg {

struct SizeVerdict {
  Extent size;
  std::optional<bool> passed;  ///< unset where an earlier fault left no point in trying
};

struct CaseVerdict {
  std::string name;
  bool is_hidden = false;
  double most_points = 0;
  std::optional<bool> passed;  ///< unset where the program could not be run
  std::vector<Finding> faults;
  std::vector<Spending> spending;  ///< empty unless its result is right
  std::string output;              ///< the start of what it printed

  double points() const { return passed == true ? most_points : 0; }
};

struct Grade {
  /// Those at the first size or in the first case that has any, and then the budgets that are
  /// exceeded.
  std::vector<Finding> faults;
  std::vector<Finding> advice;  ///< this and `job`: at the first size; or else of the open cases
  JobPtr job;
  std::string expected;  ///< what the result was held to, if anything
  std::vector<SizeVerdict> sizes;
  Pairing pairing;  ///< the submission's name for each of the answer's parameters
  /// Empty unless the first size passed. For a program, of the case that is nearest to each budget.
  std::vector<Spending> spending;
  std::vector<CaseVerdict> cases;  ///< of a program
  double most_points = 1;
  std::optional<Coverage> coverage;  ///< set where a size was so large that it was sampled

  bool passed() const { return faults.empty(); }
  /// A kernel gets all its points or none.
  double points() const {
    double sum = 0;
    for (const CaseVerdict& each : cases) sum += each.points();
    return passed() ? most_points : sum;
  }
};

/// What is known of a submission beside its path.
struct SubmissionForm {
  std::vector<std::string> more_sources;  ///< of a program
  bool is_among_others = false;           ///< other students' work lies in its folder
};

}  // namespace wg
