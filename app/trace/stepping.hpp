#pragma once

#include "engine/job.hpp"
#include "observers/steps/cursor.hpp"

namespace wg {

struct StepRequest {
  JobPtr job;
  int pass = 0;
  Index3 block;
  bool optimised = false;
  /// Where set, a block that writes this element of the result is recorded, in place of `block`.
  std::optional<std::int64_t> writer_of;
  bool operator==(const StepRequest&) const = default;
};

/// One block of a job, recorded for the stepper.
struct Stepping : StepRequest {
  std::shared_ptr<const Plan> plan;  ///< with the results of earlier launches, for the next block
  std::shared_ptr<const steps::Recording> recording;  ///< null where there is a problem
  std::vector<steps::ArrayView> at_end;
  std::string problem;
};

void record_stepping(const StepRequest& request, const Stepping* previous,
                     const std::function<void(Stepping)>& publish, const std::stop_token& stop);

/// The block that `view` names, within `grid`; or else the one in the middle.
Index3 chosen_block(const View& view, Dim3 grid);

}  // namespace wg
