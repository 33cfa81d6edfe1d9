// The times of several jobs, whether measured, recorded or estimated.
#pragma once

#include "engine/gpu_engine.hpp"
#include "engine/statistics.hpp"
#include "model/estimate.hpp"

namespace wg {

struct SweepRow {
  JobPtr job;
  EngineKind engine = EngineKind::Cpu;
  std::vector<double> samples_ms;
  Summary time;
  std::string skipped;  ///< why it has no time
  bool wrong = false;   ///< it was skipped for a wrong result or a failed launch
  std::shared_ptr<const Estimate> estimate;  ///< where set, `time` is its one sample
  bool is_cleared = false;    ///< a `SweepCheck` has found no fault, or the user has waived that
  std::string why_unchecked;  ///< set where a `SweepCheck` could not tell
  std::string difference;     ///< a sentence, where its result is not that of the other rows

  /// Built-in kernels are known to be right.
  bool is_sound() const { return time.samples > 0 && (job->is_trusted() || is_cleared); }
  bool may_win() const { return is_sound() && difference.empty(); }
};

struct SweepResult {
  std::vector<SweepRow> rows;
  std::optional<Verdict> verdict;  ///< of a paired sweep
  std::optional<Ceilings> ceilings;
  bool recorded = false;  ///< taken from the recording, not measured here
  double progress = 0;
  bool finished = false;
  std::string failure;
  std::shared_ptr<const Card> estimated_for;  ///< where set, nothing was timed
};

/// How rows are held against each other.
struct JudgingRules {
  bool paired = false;             ///< the two rows are A and B
  bool accepts_unchecked = false;  ///< a kernel that cannot be checked may still win
  bool operator==(const JudgingRules&) const = default;
};

/// Among the rows that may win; null where there is none.
const SweepRow* fastest_row(const SweepResult& result);
/// Among the rows that have a time.
const SweepRow* slowest_row(const SweepResult& result);

/// Why a finished pair has no verdict though both have times; empty if the check is not the cause.
std::string why_pair_is_unchecked(const SweepRow& a, const SweepRow& b);

}  // namespace wg
