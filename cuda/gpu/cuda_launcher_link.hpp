#pragma once

#include "gpu/cuda_launcher_messages.hpp"
#include "platform/child.hpp"
#include "platform/output_pipe.hpp"

namespace wg {

/// One launcher process, and what it has been given. Calls throw `LaunchError`, or `GpuError` where
/// memory has run out.
class LauncherLink {
 public:
  /// Does not wait for the process.
  LauncherLink();

  /// False once the process, or CUDA in it, has ended.
  bool is_usable() const { return is_usable_; }
  int process_id() const { return child_.process_id(); }

  /// A request about `plan`, after sending whichever of its programs and contents are new.
  LauncherRequest request_for(LauncherRequest::Kind kind, const Plan& plan);
  /// Whether anything has been sent since the last call of this.
  bool take_news() { return std::exchange(has_news_, false); }

  /// For a request that launches nothing.
  LauncherAnswer ask(LauncherRequest request, int descriptor = -1);
  /// For one that does, within the patience of `options`.
  RunResult launch(LauncherRequest request, const RunOptions& options, int descriptor = -1);

 private:
  void begin();
  void send_program(const ProgramPtr& program);
  void send_contents(const ContentsPtr& contents);
  LauncherAnswer exchange(LauncherRequest request, int descriptor,
                          std::chrono::milliseconds patience, const std::stop_token& stop);
  RunResult take_printed();

  Child child_;
  OutputPipe printed_;
  bool is_usable_ = true;
  bool has_news_ = false;
  std::vector<std::string> programs_;  ///< their hashes, the latest used last
  std::map<std::uint64_t, std::weak_ptr<const Contents>> contents_;
};

}  // namespace wg
