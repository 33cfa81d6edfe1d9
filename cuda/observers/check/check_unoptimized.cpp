// A program's launch once more, as written, since the optimiser removes some faults.
#include "core/sampling.hpp"
#include "observers/check/checker.hpp"
#include "observers/check/wording.hpp"

namespace wg {
namespace {

/// One for each that a warp runs. No further block starts after a quarter of these.
constexpr std::int64_t most_unoptimized_instructions = 4'000'000;
constexpr std::int64_t most_unoptimized_threads = 16'384;

class WorkLimit final : public Observer {
 public:
  explicit WorkLimit(std::stop_source enough) : enough_(std::move(enough)) {}

  bool allows_another_block() const { return instructions_ < most_unoptimized_instructions / 4; }

  std::int64_t whole_blocks() const { return whole_blocks_; }

  unsigned wants() const override { return Stretches; }
  void on_block_end() override { whole_blocks_ += enough_.stop_requested() ? 0 : 1; }
  void on_stretch(const Stretch& stretch) override {
    instructions_ += std::ssize(stretch.instructions);
    if (instructions_ > most_unoptimized_instructions) enough_.request_stop();
  }

 private:
  std::stop_source enough_;
  std::int64_t instructions_ = 0;
  std::int64_t whole_blocks_ = 0;
};

/// A block that reads what others publish needs them to have run.
bool has_dependent_blocks(const PreparedLaunch& launch) {
  const auto facts = check::facts_of(launch);
  return launch.syncs_grid() || facts->has_fences || facts->polls_global_memory;
}

CheckReport check_sample(const PreparedLaunch& launch, const std::stop_token& stop) {
  std::stop_source enough;
  const std::stop_callback pass_on(stop, [&] { enough.request_stop(); });
  check::Checker checker(launch, true);
  WorkLimit limit(enough);
  std::vector<Observer*> observers = checker.observers();
  observers.push_back(&limit);
  ObserverList list(std::move(observers));

  if (has_dependent_blocks(launch)) {
    run_launch(launch, std::array<Observer*, 1>{&list}, {enough.get_token()});
  } else {
    BlockRunner runner(launch);
    const Launch& stated = launch.launch();
    const std::int64_t count = divide_up(most_unoptimized_threads, stated.block.count());
    for (const Index3 block : edges_and_spread(stated.grid, count)) {
      if (!runner.run(block, list, enough.get_token()).completed) break;
      if (!limit.allows_another_block()) break;
    }
  }
  CheckReport report{.completed = !stop.stop_requested(), .sampled_blocks = limit.whole_blocks()};
  for (const check::Fault& fault : checker.root_faults()) {
    (fault.is_advice ? report.advice : report.faults).push_back(check::describe(fault, launch));
  }
  return report;
}

}  // namespace

CheckReport check_unoptimized(const Plan& plan, const ProgramPtr& optimized,
                              const DeviceMemory& memory, const std::stop_token& stop) {
  const Launch& stated = plan.launches.at(0);
  const Signature* signature = plan.program(0).find_kernel(stated.kernel);
  if (signature == nullptr || signature->start.line == 0) return {};
  DeviceMemory scratch = memory.scratch_copy();
  scratch.load_other_build(plan.programs[stated.program], optimized);
  try {
    const PreparedLaunch launch(plan, 0, scratch);
    // Function pointers in memory are those of the optimised build.
    return launch.calls_pointers() ? CheckReport{} : check_sample(launch, stop);
  } catch (const Unsupported& lack) {
    return {.faults = {finding_of(lack, plan, 0)}};
  }
}

}  // namespace wg
