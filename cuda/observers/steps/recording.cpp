#include "observers/steps/recording.hpp"

#include <fmt/format.h>

#include <thread>

#include "model/requests.hpp"
#include "observers/check/checker.hpp"
#include "observers/check/wording.hpp"
#include "observers/one_block.hpp"
#include "observers/steps/arrays.hpp"
#include "observers/steps/orders.hpp"
#include "observers/steps/recorder.hpp"
#include "ptx/analysis.hpp"
#include "ptx/probes.hpp"

namespace wg::steps {
namespace {

/// What a launch may do to each buffer, and to the variables that have none.
struct Uses {
  std::vector<ptx::Use> buffers;
  bool writes_other_variable = false;
};

Uses uses_of(const Plan& plan, int pass) {
  const Launch& launch = plan.launches.at(pass);
  const auto traits = ptx::traits_of(plan.programs.at(launch.program), plan.signature(pass));
  Uses uses{std::vector<ptx::Use>(plan.buffers.size())};
  const auto add = [&](std::ptrdiff_t buffer, const ptx::Use& use) {
    uses.buffers[buffer].loads |= use.loads || use.atomics;
    uses.buffers[buffer].stores |= use.stores || use.atomics;
  };
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (launch.arguments[i].buffer >= 0) add(launch.arguments[i].buffer, traits->parameters.at(i));
  }
  for (const Variable& variable : plan.program(pass).variables) {
    const auto use = traits->variables.find(variable.symbol);
    if (use == traits->variables.end()) continue;
    const auto buffer = std::ranges::find(plan.buffers, variable.symbol, &Buffer::symbol);
    if (buffer != plan.buffers.end()) {
      add(buffer - plan.buffers.begin(), use->second);
    } else if (use->second.stores || use->second.atomics) {
      uses.writes_other_variable = true;
    }
  }
  return uses;
}

/// A fault in one of them is the check's to report: the block then reads what they left.
void run_launches_before(const Plan& plan, int pass, DeviceMemory& memory,
                         const std::stop_token& stop) {
  std::vector<Observer> idle(pass == 0 ? 0 : std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<Observer*> observers;
  observers.reserve(idle.size());
  for (Observer& observer : idle) observers.push_back(&observer);
  for (int earlier = 0; earlier < pass; ++earlier) {
    run_launch(PreparedLaunch(plan, earlier, memory), observers, {.stop = stop});
  }
}

/// Null for an optimized build, and where its debug information cannot be read.
std::shared_ptr<const ptx::ProbedModule> probed_module_of(const ProgramPtr& program) {
  try {
    return program->as_written ? std::make_shared<ptx::ProbedModule>(ptx::with_probes(program))
                               : nullptr;
  } catch (const ptx::ParseError&) {
    return nullptr;
  }
}

}  // namespace

int Array::bank_at(std::int64_t offset) const {
  return static_cast<int>((start + offset) / bank_bytes % bank_count);
}

std::string Array::element_at(std::int64_t offset) const {
  const std::int64_t index = offset / element_bytes;
  if (has_two_indices) return fmt::format("{}[{}][{}]", name, index / columns, index % columns);
  return cells == 1 && buffer < 0 && cell_bytes == element_bytes
             ? name
             : fmt::format("{}[{}]", name, index);
}

LaneMask Recording::lanes_of(int warp) const {
  const std::int64_t left = launch.block.count() - warp * warp_size;
  return left >= warp_size ? ~LaneMask{0} : (LaneMask{1} << left) - 1;
}

std::vector<double> Recording::values_of(const Touch& touch, int lane) const {
  const std::span<const std::byte> bytes = bytes_of(touch, lane);
  std::vector<double> values;
  for (std::size_t at = 0; at < bytes.size(); at += wg::bytes_of(touch.scalar)) {
    values.push_back(read_scalar(touch.scalar, &bytes[at]));
  }
  return values;
}

std::optional<Plan> plan_for_launch(const Plan& plan, int pass, const std::stop_token& stop) {
  Plan ready = plan;
  ready.launches.resize(pass + 1);
  const Uses own = uses_of(plan, pass);
  std::vector<int> needed;
  for (int earlier = 0; earlier < pass; ++earlier) {
    const Uses uses = uses_of(plan, earlier);
    if (uses.writes_other_variable) return ready;
    for (int i = 0; i < std::ssize(plan.buffers); ++i) {
      if (own.buffers[i].loads && uses.buffers[i].stores) needed.push_back(i);
    }
  }
  ready.launches = {plan.launches[pass]};
  if (needed.empty()) return ready;

  const auto memory = std::make_unique<DeviceMemory>(plan);
  run_launches_before(plan, pass, *memory, stop);
  if (stop.stop_requested()) return std::nullopt;
  for (const int buffer : needed) {
    const std::span<const std::byte> result = memory->buffer(buffer);
    ready.buffers[buffer].contents = std::make_shared<Contents>(
        result.size(),
        [result](std::span<std::byte> to) { std::ranges::copy(result, to.begin()); });
    ready.buffers[buffer].contents->bytes();  // made now, while the memory lives
  }
  return ready;
}

std::optional<Recording> record_block(const Plan& plan, Index3 block, const Limits& limits,
                                      const std::stop_token& stop) {
  const int pass = plan.passes() - 1;
  DeviceMemory memory(plan);
  run_launches_before(plan, pass, memory, stop);
  const auto probed = probed_module_of(plan.programs.at(plan.launches[pass].program));
  const PreparedLaunch launch(
      plan, pass, memory,
      probed ? std::shared_ptr<const ptx::Module>(probed, &probed->module) : nullptr);
  Recording recording{.program = plan.programs.at(launch.launch().program),
                      .launch = launch.launch(),
                      .start = plan.signature(pass).start,
                      .block = block};
  add_arrays(launch, recording.arrays);

  std::stop_source enough;
  const std::stop_callback pass_on(stop, [&] { enough.request_stop(); });
  Recorder recorder(launch, probed.get(), recording, limits, enough);
  check::Checker checker(launch);
  checker.log().listener = [&](const check::Fault& fault) {
    if (fault.is_advice || !recorder.takes_fault()) return;
    check::Fault single = fault;
    single.count = 1;
    Finding finding = check::describe(single, launch);
    // A race shows at the later of its two accesses, whichever the message starts with.
    const bool is_by_other = fault.cause == check::Cause::Race &&
                             fault.party.thread / warp_size != recording.steps.back().warp;
    recorder.add_fault((is_by_other ? fault.other : fault.party).thread, std::move(finding));
  };
  std::vector<Observer*> observers = checker.observers();
  observers.insert(observers.begin(), &recorder);
  ObserverList list(std::move(observers));
  if (launch.syncs_grid()) {
    OneBlock heard(block, list, [&] { enough.request_stop(); });
    run_launch(launch, std::array<Observer*, 1>{&heard}, {enough.get_token()});
  } else {
    BlockRunner(launch).run(block, list, enough.get_token());
  }
  if (stop.stop_requested()) return std::nullopt;
  recorder.finish();

  measure_arrays(recording);
  recording.one_by_one = order_one_by_one(recording);
  recording.together = order_together(recording);
  return recording;
}

}  // namespace wg::steps
