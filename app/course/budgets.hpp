// What a kernel spends of an exercise's budgets.
#pragma once

#include "course/exercise.hpp"
#include "engine/job.hpp"
#include "observers/check.hpp"
#include "observers/counts.hpp"
#include "trace/thread_work.hpp"

namespace wg {

struct Spending {
  Budget budget;
  double spent = 0;
  int pass = 0;  ///< this and the next: where most of it goes
  Place place;

  bool is_over() const { return spent > budget.most; }
  /// "Bank conflicts: 930, and the budget is 0".
  std::string text() const;
};

/// Counts every block of the optimised build, which must have no fault. Empty if asked to stop.
std::vector<Spending> measure_spending(const Job& job, const std::vector<Budget>& budgets,
                                       const ThreadWork& work, const std::stop_token& stop = {});

/// Of a measure that is counted in kernels.
Spending spending_of(const Budget& budget, const std::vector<Counts>& passes,
                     const ThreadWork& work);

/// A `budget` fault.
Finding finding_of(const Spending& spending, const Plan& plan);

/// A fault where a few threads do in a loop what the answer shares out. Such a kernel would meet
/// most budgets, since it has no conflicts, atomics or divergence.
std::optional<Finding> fault_of_serial_work(const Plan& plan, const ThreadWork& work,
                                            const ThreadWork& answer);

}  // namespace wg
