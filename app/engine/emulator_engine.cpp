#include "engine/emulator_engine.hpp"

#include <deque>

#include "engine/host.hpp"

namespace wg {
namespace {

void run_pass(const PreparedLaunch& launch, const LaunchOptions& options, const Watchers& watchers,
              Rendered& result) {
  const int threads =
      static_cast<int>(std::min<std::int64_t>(cpu_threads(), launch.launch().grid.count()));
  const std::vector<Observer*> watching =
      watchers ? watchers(launch, threads) : std::vector<Observer*>();
  std::deque<RunLog> logs;
  std::deque<ObserverList> lists;
  std::vector<Observer*> observers;
  for (int i = 0; i < threads; ++i) {
    Observer* log = &logs.emplace_back(launch);
    observers.push_back(watchers ? &lists.emplace_back(std::vector{log, watching.at(i)}) : log);
  }
  result.cut_short = !run_launch(launch, observers, options);
  RunLog& log = logs.front();
  for (int i = 1; i < threads; ++i) log.merge(logs[i]);
  std::ranges::move(log.faults(), std::back_inserter(result.faults));
  result.printed += log.printed();
  result.printed_too_much |= log.printed_too_much() || result.printed.size() > max_printed_bytes;
  result.printed.resize(std::min(result.printed.size(), max_printed_bytes));
}

}  // namespace

Rendered emulate(const Plan& plan, int passes, DeviceMemory& memory, const RunControl& control,
                 const Watchers& watchers, const std::function<void()>& after_pass) {
  Rendered result{EngineKind::Emulator};
  for (int pass = 0; pass < passes && !result.cut_short; ++pass) {
    const auto progress = [&](double share) {
      if (control.progress) control.progress((pass + share) / passes);
    };
    try {
      const PreparedLaunch launch(plan, pass, memory);
      run_pass(launch, {control.stop, progress}, watchers, result);
      if (after_pass) after_pass();
    } catch (const Unsupported& lack) {
      throw EmulatorLacks(finding_of(lack, plan, pass));
    }
  }
  return result;
}

Rendered EmulatorEngine::render(const Job& job, Target target, const RunControl& control) {
  DeviceMemory memory(job.plan);
  // A mistake that cannot launch is shown: as a picture that nothing wrote.
  Rendered result =
      emulate(job.plan, job.plan.refusal.empty() ? job.plan.passes() : 0, memory, control);
  if (control.stop.stop_requested()) return result;
  const std::span<const std::byte> elements =
      memory.buffer(job.plan.result).first(job.plan.result_buffer().bytes());
  result.drawn = draw_result(job.plan.result_buffer(), job.layout, elements,
                             static_cast<Texel*>(target.pixels));
  if (keeps_elements(job.layout, std::ssize(elements))) {
    result.elements = std::make_shared<Elements>(elements.begin(), elements.end());
  }
  return result;
}

Rendered EmulatorEngine::compute(const Job& job, const RunControl& control) {
  DeviceMemory memory(job.plan);
  const std::span<std::byte> elements =
      memory.buffer(job.plan.result).first(job.plan.result_buffer().bytes());
  if (!job.plan.result_buffer().contents) std::ranges::fill(elements, std::byte{control.fill});
  Rendered result =
      emulate(job.plan, job.plan.refusal.empty() ? job.plan.passes() : 0, memory, control);
  result.elements = std::make_shared<Elements>(elements.begin(), elements.end());
  return result;
}

}  // namespace wg
