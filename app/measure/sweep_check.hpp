// Keeps a broken kernel from winning a sweep or a verdict.
#pragma once

#include "measure/sweep_result.hpp"

namespace wg {

/// A sentence, where the result of the built-in kernel `b` is not that of `a`. It is quick.
std::string difference_of_built_ins(const Job& a, const Job& b, const std::stop_token& stop = {});

/// Checks the rows of a user's kernels in the emulator, once they have their times. A faulty row
/// loses its time. It goes from the fastest row to the slowest, so the winner is always checked,
/// and the others are as far as a budget reaches. A single row competes with nothing, and is left.
class SweepCheck {
 public:
  SweepCheck(const SweepResult& result, const JudgingRules& rules);

  bool is_done() const { return next_ == order_.size(); }
  double share_done() const;
  /// Checks one more row. If it is asked to stop, that row stays for the next call.
  void step(SweepResult& result, const std::stop_token& stop);

 private:
  void check_row(SweepRow& row, const std::stop_token& stop);
  std::string difference_of(const Job& job, const Job& checked, const std::stop_token& stop);

  JudgingRules rules_;
  std::vector<std::size_t> order_;
  std::size_t next_ = 0;
  double spare_instructions_;  ///< for rows that cannot win
  JobPtr winner_;              ///< of a sweep, once it is known
  JobPtr baseline_;            ///< whose result the others should give
  std::string baseline_name_;
  std::optional<bool> is_baseline_sound_;
  bool is_built_in_pair_ = false;
};

}  // namespace wg
