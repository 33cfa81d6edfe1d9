#include "runtime/device/launches.hpp"

#include <fmt/core.h>

#include <cstring>

#include "observers/check.hpp"
#include "platform/system.hpp"
#include "runtime/device/launch_watcher.hpp"
#include "runtime/device/registered_memory.hpp"
#include "runtime/device/saved_launch.hpp"
#include "runtime/run_watcher.hpp"

namespace wg::runtime {
namespace {

/// Starting the other threads would take longer than a launch with fewer threads than this.
constexpr std::int64_t least_threads_to_share = 8192;

class ProgramLaunch {
 public:
  ProgramLaunch(Device& device, Kernel& kernel, const Plan& plan, const CallSite& site)
      : device_(device),
        kernel_(kernel),
        plan_(plan),
        site_(site),
        memory_(device.allocations.memory()) {}

  Cost run(const Stream& stream, Footprint& footprint, bool is_cooperative) {
    number_ = device_.run.launch_count++;
    device_.history.note_launch(number_ + 1);
    try {
      const PreparedLaunch prepared(plan_, 0, memory_);
      if (prepared.syncs_grid() && !is_cooperative) return crash_for_lack_of_cooperation();
      const RegisteredMemory registered(device_);
      type_arguments();
      if (number_ + 1 == device_.request.launch_to_save) {
        device_.run.saved_launch = save_launch(plan_, memory_, device_.stop.get_token());
        device_.stop.request_stop();
        return {};
      }
      const LaunchTime time =
          kernel_.times.time_of(plan_, memory_, device_.card, halt_.get_token());
      const bool is_first = kernel_.summary < 0;
      add_to_summary(time);
      tell_progress(0);
      const std::shared_ptr<KeptLaunch> kept =
          device_.history.start_keeping(number_ + 1, is_first, plan_, device_.stop.get_token());
      const LaunchWatcher seen = device_.request.checks ? run_checked(prepared, footprint, is_first)
                                                        : run_unchecked(prepared);
      tell_progress(1);
      if (kept && !device_.stop.stop_requested()) device_.history.finish_keeping(kept);
      registered.write_back();
      if (number_ + 1 == device_.request.launch_to_keep) device_.stop.request_stop();
      device_.print_later(stream, {&site_, kernel_.name}, seen.printed());
      if (seen.error() != 0) device_.crash(seen.error(), seen.message());
      return cost_of(time, stream);
    } catch (const Unsupported& lack) {
      report({.faults = {finding_of(lack, plan_, 0)}});
      device_.crash(cudaErrorNotSupported, "");
      return {};
    }
  }

 private:
  Cost crash_for_lack_of_cooperation() {
    device_.report.add_fault(finding_at(
        FindingKind::Launch, site_,
        fmt::format("`{}` waits for the whole grid, which an ordinary launch does not allow. Start "
                    "it with `cudaLaunchCooperativeKernel`.",
                    *kernel_.name)));
    device_.crash(cudaErrorLaunchFailure, "");
    return {};
  }

  /// Messages count in the elements that the kernel's parameters point to.
  void type_arguments() const {
    const std::vector<Parameter>& parameters = kernel_.signature->parameters;
    const std::vector<Argument>& arguments = plan_.launches[0].arguments;
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
      if (!parameters[i].is_pointer) continue;
      Allocation* allocation = device_.allocations.locate(address_in(arguments[i])).allocation;
      if (allocation == nullptr) continue;
      allocation->element_bytes = parameters[i].type.bytes();
      device_.history.note_type(*allocation, parameters[i].type);
    }
  }

  void tell_progress(double share) const {
    if (device_.request.on_progress) device_.request.on_progress(*kernel_.name, share);
  }

  LaunchOptions options() const {
    return {halt_.get_token(), [this](double share) { tell_progress(share); }};
  }

  LaunchWatcher run_checked(const PreparedLaunch& prepared, Footprint& footprint, bool is_first) {
    // The unoptimized build shows what the optimizer hides, such as a variable with no value. It is
    // many times slower, so only a kernel's first launch gets it.
    std::optional<CheckReport> unoptimized;
    if (is_first && kernel_.module->unoptimized &&
        kernel_.module->unoptimized->find_kernel(*kernel_.name)) {
      Plan plan = plan_;
      plan.programs = {kernel_.module->unoptimized};
      unoptimized = check_unoptimized(plan, kernel_.module->optimized, memory_, halt_.get_token());
    }
    RunWatcher* const caller = device_.request.watcher;
    std::vector<LaunchWatcher> watchers;
    std::vector<FootprintRecorder> recorders;
    const auto listeners = [&](int threads, const std::stop_source& halt) {
      watchers.assign(threads, LaunchWatcher(prepared, halt));
      recorders = std::vector<FootprintRecorder>(threads);
      std::vector<std::vector<Observer*>> lists(threads);
      if (caller != nullptr) lists[0] = caller->before_launch(prepared);
      for (int i = 0; i < threads; ++i)
        lists[i].insert(lists[i].end(), {&watchers[i], &recorders[i]});
      return lists;
    };
    static const int cores = usable_cores();
    CheckReport checked = check_launch(
        prepared, {halt_.get_token(), options().progress, cores, listeners, caller != nullptr});
    if (caller != nullptr) caller->after_launch();
    for (std::size_t i = 1; i < watchers.size(); ++i) {
      watchers[0].merge(watchers[i]);
      recorders[0].merge(recorders[i]);
    }
    if (unoptimized && watchers[0].error() == 0) merge_reports(checked, *unoptimized);
    device_.run.coverage.blocks += prepared.launch().grid.count();
    device_.run.coverage.unoptimized_blocks += unoptimized ? unoptimized->sampled_blocks : 0;
    report(std::move(checked));
    footprint = recorders[0].footprint();
    return std::move(watchers[0]);
  }

  LaunchWatcher run_unchecked(const PreparedLaunch& prepared) {
    const Launch& launch = prepared.launch();
    const bool is_small =
        launch.grid.count() < divide_up(least_threads_to_share, launch.block.count());
    const std::size_t threads = is_small ? 1 : usable_cores();
    std::vector<LaunchWatcher> watchers(threads, LaunchWatcher(prepared, halt_));
    std::vector<RunLog> logs(threads, RunLog(prepared));
    std::deque<ObserverList> lists;
    std::vector<Observer*> observers;
    observers.reserve(threads);
    for (std::size_t i = 0; i < threads; ++i) {
      observers.push_back(&lists.emplace_back(std::vector<Observer*>{&watchers[i], &logs[i]}));
    }
    run_launch(prepared, observers, options());
    for (std::size_t i = 1; i < threads; ++i) {
      watchers[0].merge(watchers[i]);
      logs[0].merge(logs[i]);
    }
    report({.faults = logs[0].faults()});
    return std::move(watchers[0]);
  }

  void report(CheckReport checked) const {
    const auto with_launch = [&](Finding& finding) {
      finding.pass = static_cast<int>(std::min<std::int64_t>(number_, INT32_MAX));
      finding.launch_line = site_.line;
      if (finding.other_line == 0) finding.other_line = site_.line;
      finding.message +=
          fmt::format(" This is launch {}, on {}.", number_ + 1, line_name(site_, finding.file));
      return std::move(finding);
    };
    for (Finding& fault : checked.faults) device_.report.add_fault(with_launch(fault));
    for (Finding& advice : checked.advice) device_.report.add_advice(with_launch(advice));
  }

  void add_to_summary(const LaunchTime& time) const {
    std::vector<KernelSummary>& all = device_.run.kernels;
    if (kernel_.summary < 0) {
      kernel_.summary = static_cast<int>(all.size());
      all.push_back({*kernel_.name});
    }
    KernelSummary& summary = all[kernel_.summary];
    ++summary.launches;
    summary.time_ms += time.time_ms;
    if (time.time_ms <= summary.longest_ms) return;
    summary.longest_ms = time.time_ms;
    summary.bound = time.bound;
    summary.reason = time.reason;
  }

  Cost cost_of(const LaunchTime& time, const Stream& stream) const {
    const Card& card = device_.card;
    const Launch& launch = plan_.launches[0];
    // A card prepares a launch while the one before it runs.
    const double saved_ms =
        stream.ends_with_kernel ? (card.rates.launch_us - card.rates.next_launch_us) / 1000 : 0;
    const double threads =
        static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
    return {CardUnit::Kernels, std::max(time.time_ms - saved_ms, card.rates.next_launch_us / 1000),
            std::min(threads / (card.sms * card.threads_an_sm), 1.0)};
  }

  Device& device_;
  Kernel& kernel_;
  const Plan& plan_;
  const CallSite& site_;
  DeviceMemory& memory_;
  std::int64_t number_ = 0;
  std::stop_source halt_;
  std::stop_callback<std::function<void()>> pass_on_stop_{device_.stop.get_token(),
                                                          [this] { halt_.request_stop(); }};
};

}  // namespace

Work work_of_launch(Device& device, Kernel& kernel, Launch launch, bool is_cooperative) {
  Plan plan{.programs = {kernel.module->optimized}, .result = -1, .is_from_program = true};
  plan.launches.push_back(std::move(launch));
  const CallSite* site = device.call.site;
  return {site, kernel.name,
          [&device, &kernel, plan = std::move(plan), site, is_cooperative](const Stream& stream,
                                                                           Footprint& footprint) {
            device.running = {site, kernel.name};
            const Cost cost =
                ProgramLaunch(device, kernel, plan, *site).run(stream, footprint, is_cooperative);
            if (!device.stop.stop_requested()) device.running.reset();
            return cost;
          }};
}

}  // namespace wg::runtime
