#pragma once

#include "engine/job.hpp"

namespace wg {

/// What one launch of a job needs in order to be traced by itself.
struct PassInput {
  /// The job's, with the earlier launches' results as its contents where this one's addresses or
  /// branches depend on them.
  Plan plan;
  int pass = 0;
  bool has_true_values = false;  ///< or else earlier launches were left out
  /// The buffer that the canvas stands for: the result, or else one of its shape that this launch
  /// writes. None where it writes neither.
  std::optional<int> shown_buffer;
  /// Says where stores go, and nothing else, quickly. Null where only the whole kernel can.
  std::shared_ptr<const ptx::Module> slice;
};

using PassInputPtr = std::shared_ptr<const PassInput>;

/// The latest few are kept while their jobs live. Null if asked to stop.
PassInputPtr pass_input(const JobPtr& job, int pass, const std::stop_token& stop);

/// One launch on fresh memory of its own. Throws `Unsupported`.
class PassRun {
 public:
  enum class Code { Whole, StoresOnly };
  PassRun(PassInputPtr input, Code code)
      : input_(std::move(input)),
        memory_(input_->plan),
        launch_(input_->plan, input_->pass, memory_,
                code == Code::Whole ? nullptr : input_->slice) {}

  const PreparedLaunch& launch() const { return launch_; }
  const DeviceMemory& memory() const { return memory_; }

 private:
  PassInputPtr input_;
  DeviceMemory memory_;
  PreparedLaunch launch_;
};

}  // namespace wg
