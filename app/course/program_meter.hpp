// Watchers of a program's run in one case.
#pragma once

#include "course/budgets.hpp"
#include "observers/counter.hpp"
#include "runtime/program_run.hpp"
#include "runtime/run_watcher.hpp"

namespace wg {

/// Keeps the file that the case asks for.
class OutputKeeper : public RunWatcher {
 public:
  explicit OutputKeeper(const Case& each) : name_(each.output_file.name) {}
  void at_end(const std::filesystem::path& folder, double device_ms) override;

  std::optional<std::string> file;
  double time_ms = 0;  ///< of all its work on the device

 private:
  std::string name_;
};

/// The different bytes of global memory that a kernel touches, added up over launches.
struct TouchedBytes {
  std::int64_t read_bytes = 0;
  std::int64_t written_bytes = 0;
};

/// Measures what the kernels do.
class ProgramMeter final : public OutputKeeper {
 public:
  explicit ProgramMeter(const Case& each);
  ~ProgramMeter() override;

  std::vector<Observer*> before_launch(const PreparedLaunch& launch) override;
  void after_launch() override;
  void after_kernel(const runtime::Footprint& footprint) override;

  Spending spending_of(const Budget& budget, const ProgramRun& run) const;

  Plan kernels;  ///< the first launch of each. `Spending::pass` and `work` point into it
  ThreadWork work;
  std::int64_t kernel_count = 0;  ///< launches, and calls of a library's kernels
  TouchedBytes all;
  TouchedBytes computing;  ///< without the launches that only copy their input
  TouchedBytes largest;    ///< of any one launch
  std::int64_t printed_bytes = 0;
  bool writes_registered_memory = false;

 private:
  class CopyDetector;

  bool counts_sites_;
  std::vector<Counts> counts_;  ///< by kernel
  int pass_ = 0;
  std::optional<Counter> counter_;
  std::unique_ptr<Observer> work_counter_;
  std::unique_ptr<CopyDetector> detector_;
  bool has_only_copied_ = false;
  std::int64_t crossing_bytes_ = 0;  ///< that kernels reach in the host's memory, with no copy
  std::map<std::uint64_t, runtime::ByteRanges> migrated_;  ///< of managed memory, by allocation
};

/// Replaces all that kernels write. A program whose output stays right does not use their results.
class ResultSpoiler final : public OutputKeeper {
 public:
  /// Asks `stop` to end a run with more than `most_kernels`, since its course has changed already.
  ResultSpoiler(const Case& each, unsigned char filling, std::int64_t most_kernels,
                std::stop_source stop)
      : OutputKeeper(each),
        filling_(filling),
        kernels_left_(most_kernels),
        stop_(std::move(stop)) {}
  void after_kernel(const runtime::Footprint& footprint) override;

 private:
  unsigned char filling_;
  std::int64_t kernels_left_;
  std::stop_source stop_;
};

}  // namespace wg
