#pragma once

#include "compile/explanation.hpp"
#include "compile/instances.hpp"
#include "compile/nvrtc.hpp"

namespace wg {

/// One request's way from text to a `Program`. Each step throws `KernelError`.
class Compilation {
 public:
  /// Reads the text and its includes. `request` must outlive it.
  explicit Compilation(const CompileRequest& request, int arch = reference_arch);

  /// As `Program::hash`.
  std::string hash() const;
  /// Also throws `ChildError`.
  Program run(const std::stop_token& stop);

 private:
  NvrtcOutput compile_text(const std::stop_token& stop);
  NvrtcInput input_for(int arch) const;
  void drop_kernels_without_instance(std::vector<Diagnostic> causes);
  bool drop_failed_items(const std::vector<LogEntry>& log);
  bool try_other_instances(const std::vector<LogEntry>& log);
  [[noreturn]] void fail(const NvrtcOutput& output, int arch) const;
  Program program_from(const NvrtcOutput& output) const;

  const CompileRequest& request_;
  int arch_;  ///< whose `__CUDA_ARCH__` the text is read with
  std::chrono::steady_clock::time_point deadline_;
  DeviceText text_;
  std::vector<KernelText> kernels_;
  std::vector<WantedKernel> wanted_;
  std::vector<Variable> variables_;
  std::vector<DroppedItem> dropped_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace wg
