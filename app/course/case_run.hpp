// One program's run in one case, and what is wrong with it.
#pragma once

#include "course/program_grading.hpp"
#include "course/program_meter.hpp"

namespace wg {

/// Whether a right output comes from kernels.
enum class KernelUse {
  Proven,
  None,
  TooLittle,  ///< they touch too little of the data
  Ignored,    ///< the output stays right whatever they write
  /// They write nothing, or only copy. With some data a right kernel does that, as when it sorts
  /// what is sorted already.
  Unclear
};

class CaseRun {
 public:
  /// Runs it. All that is given must outlive this.
  CaseRun(const ProgramStage& stage, const StagedProgram& program, const Case& each,
          std::size_t index, std::stop_token stop);

  const ProgramRun& run() const { return run_; }
  const ProgramMeter& meter() const { return meter_; }

  /// Those of the run, and a wrong result.
  std::vector<Finding> faults(const CaseAnswer& answer) const;
  /// For a run with no fault. It may run the program twice more.
  KernelUse kernel_use(const CaseAnswer& answer, const KernelDemand& demand) const;
  Finding fault_of(KernelUse use) const;
  /// Fills in what it spends, and adds a fault for each budget that is exceeded.
  void add_budgets(const CaseAnswer& answer, CaseVerdict& verdict) const;

 private:
  std::string difference(const ProgramRun& run, const OutputKeeper& kept,
                         const CaseAnswer& answer) const;
  bool needs_what_kernels_write(const CaseAnswer& answer) const;
  Finding finding(FindingKind kind, std::string message) const;

  const ProgramStage& stage_;
  const StagedProgram& program_;
  const Case& case_;
  std::size_t index_;
  std::stop_token stop_;
  ProgramMeter meter_;
  ProgramRun run_;
};

}  // namespace wg
