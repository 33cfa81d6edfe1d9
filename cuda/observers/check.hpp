// Finds a kernel's faults by running it.
#pragma once

#include <map>
#include <optional>

#include "core/coverage.hpp"
#include "core/finding.hpp"
#include "emulator/emulator.hpp"
#include "observers/check/bounds.hpp"

namespace wg {

/// What happened to one element of the result.
enum class Damage : std::uint8_t {
  None,
  Unwritten,
  Overwritten,  ///< stored by a second thread
  Raced,        ///< stored by a thread that had read unset or raced memory
  Wrong,        ///< not what was expected
};

struct CheckReport {
  std::vector<Finding> faults;
  std::vector<Finding> advice;
  std::vector<Damage> damage;  ///< for each element of the result; empty where there is none
  bool completed = true;       ///< or else it was asked to stop
  /// A fault such as an endless loop ended the run, so the result means nothing, and the kernel's
  /// other build need not be checked.
  bool cut_short = false;
  Place store;  ///< where the last launch that stores to the result first does so
  int store_pass = 0;
  std::int64_t longest_block = 0;   ///< the most instructions that one ran, in the optimised build
  std::int64_t sampled_blocks = 0;  ///< that `check_unoptimized` ran to their end
};

struct CheckOptions {
  std::stop_token stop;
  std::function<void(double)> progress;  ///< as in `LaunchOptions`
  /// It may use this many. The report and the memory are the same for any number.
  int threads = 1;
  /// Gives further observers for each thread, which may end the launch through `halt`. If it is
  /// called again, the launch starts again, and what the earlier ones heard is void.
  std::function<std::vector<std::vector<Observer*>>(int threads, const std::stop_source& halt)>
      listeners;
  bool runs_once = false;  ///< on one thread, for listeners that must hear all of it just once
  /// Of a plan: hears of each launch while the memory is as that finds it.
  std::function<void(const PreparedLaunch&)> before_launch;
};

/// Runs every launch on `memory`, which must be fresh and holds the result afterwards. The launches
/// must be legal. The same plan gives the same report. What the emulator lacks is a fault.
CheckReport check_plan(const Plan& plan, DeviceMemory& memory, const CheckOptions& options = {});

/// Checks one launch on its live memory, and gives advice.
CheckReport check_launch(const PreparedLaunch& launch, const CheckOptions& options = {});

/// Checks the build as written on the edges of each large launch and a spread of its other blocks,
/// and on all blocks of a small one.
class UnoptimizedSample {
 public:
  /// Whether the plan has a large launch.
  static bool suits(const Plan& plan);
  /// `as_written` must outlive it.
  explicit UnoptimizedSample(const Plan& as_written) : plan_(as_written) {}

  /// Call it for each launch in turn, before that runs. It leaves the memory as it was.
  void check_before(const PreparedLaunch& optimized, const CheckOptions& options);
  /// None if the build as written must be checked in full: the sample has found something that the
  /// optimised build's report lacks, or cannot stand for the rest.
  std::optional<Coverage> coverage_if_settled(const CheckReport& optimized) const;

 private:
  const Plan& plan_;
  bool is_sound_ = true;
  CheckReport found_;
  Coverage coverage_;
};

/// Checks a program's launch as written, for `merge_reports`. `plan` has that build, and `memory`
/// is as it was before the launch of the `optimized` one. It runs on a scratch copy: all blocks of
/// a small launch, and a sample of a large one. The report is empty where that would be unsound.
CheckReport check_unoptimized(const Plan& plan, const ProgramPtr& optimized,
                              const DeviceMemory& memory, const std::stop_token& stop = {});

/// Adds those findings of `other` whose cause `report` lacks. `report` is of a kernel's optimised
/// build, and `other` of the one as written.
void merge_reports(CheckReport& report, const CheckReport& other);

/// What is known of how two right results may differ.
struct Rounding {
  bool of_bytes = true;          ///< a picture's bytes come from a division, or from real numbers
  bool of_reals = true;          ///< or else the data were chosen so that nothing is rounded
  std::int64_t longest_sum = 0;  ///< the most numbers that are added one after another
};

/// Adds a `wrong-result` fault where `result` differs from `expected` by more than rounding.
void compare_result(const Plan& plan, std::span<const std::byte> result,
                    const Buffer& expected_form, std::span<const std::byte> expected,
                    const std::string& expected_name, CheckReport& report,
                    const Rounding& rounding = {});

/// The faults that show with no checking, merged, and what the kernel prints. It wants no events,
/// and so costs nothing.
class RunLog final : public Observer {
 public:
  explicit RunLog(const PreparedLaunch& launch);
  /// Takes in the log of another thread of the same launch.
  void merge(const RunLog& other);

  std::vector<Finding> faults() const;
  /// In the order of the blocks: at most the first `max_printed_bytes`.
  std::string printed() const;
  bool printed_too_much() const;

  void on_block_start(Index3 block) override;
  void on_block_resume(Index3 block) override { on_block_start(block); }
  void on_fault(const RunFault& fault) override;
  void on_print(std::string_view text) override;

 private:
  void keep_printed(std::int64_t block, std::string_view text);

  const PreparedLaunch* launch_;
  check::FaultLog log_;
  std::int64_t block_ = 0;
  std::map<std::int64_t, std::string> printed_;  ///< by block
  std::size_t printed_bytes_ = 0;
  bool printed_too_much_ = false;
};

/// An `unsupported` fault.
Finding finding_of(const Unsupported& lack, const Plan& plan, int pass);

}  // namespace wg
