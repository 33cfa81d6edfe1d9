#include "trace/pass_input.hpp"

#include <cstring>
#include <list>

#include "engine/emulator_engine.hpp"
#include "ptx/analysis.hpp"

namespace wg {
namespace {

std::optional<int> shown_buffer_of(const Job& job, int pass, const ptx::KernelTraits& traits) {
  const Buffer& result = job.plan.result_buffer();
  const std::vector<Argument>& arguments = job.plan.launches.at(pass).arguments;
  std::optional<int> shown;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const int index = arguments[i].buffer;
    const ptx::Use use = traits.parameters.at(i);
    if (index < 0 || !(use.stores || use.atomics) || !job.plan.buffers[index].is_written) continue;
    const Buffer& buffer = job.plan.buffers[index];
    if (index == job.plan.result) return index;
    if (!shown && buffer.rows == result.rows && buffer.columns == result.columns) shown = index;
  }
  // A program may pass its pointers in any form, but its result is known to be written.
  if (job.origin.kind == Origin::Kind::SavedLaunch && job.plan.has_result) return job.plan.result;
  return traits.variables.contains(result.symbol) ? job.plan.result : shown;
}

/// Slices are kept by kernel, since a dragged slider makes a new job for each frame.
std::shared_ptr<const ptx::Module> slice_of(const ProgramPtr& program, const std::string& symbol) {
  constexpr std::size_t most_kept = 32;
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const ptx::Module>> kept;
  const std::lock_guard lock(mutex);
  const std::string key = program->hash + symbol;
  if (const auto found = kept.find(key); found != kept.end()) return found->second;
  if (kept.size() == most_kept) kept.clear();
  std::optional<ptx::Module> slice = ptx::slice_for_stores(*ptx::module_of(program), symbol);
  return kept[key] = slice ? std::make_shared<ptx::Module>(std::move(*slice)) : nullptr;
}

void run_earlier_launches(PassInput& input, const std::stop_token& stop) {
  const Plan before = input.plan;
  DeviceMemory memory(before);
  emulate(before, input.pass, memory, {stop});
  for (int i = 0; i < std::ssize(before.buffers); ++i) {
    if (!before.buffers[i].is_written) continue;
    const auto copy = [&](std::span<std::byte> to) {
      std::memcpy(to.data(), memory.buffer(i).data(), to.size());
    };
    ContentsPtr& contents = input.plan.buffers[i].contents;
    contents = std::make_shared<Contents>(before.buffers[i].bytes(), copy);
    contents->bytes();  // now, while there is memory to copy
  }
}

}  // namespace

PassInputPtr pass_input(const JobPtr& job, int pass, const std::stop_token& stop) {
  constexpr std::size_t most_kept = 4;
  static std::mutex mutex;
  static std::list<std::pair<std::weak_ptr<const Job>, PassInputPtr>> kept;
  {
    const std::lock_guard lock(mutex);
    kept.remove_if([](const auto& each) { return each.first.expired(); });
    for (const auto& [owner, input] : kept) {
      if (owner.lock() == job && input->pass == pass) return input;
    }
  }
  const ProgramPtr& program = job->plan.programs.at(job->plan.launches.at(pass).program);
  const Signature& kernel = job->plan.signature(pass);
  const auto traits = ptx::traits_of(program, kernel);
  const auto input = std::make_shared<PassInput>(
      PassInput{job->plan, pass, pass == 0 || traits->is_data_dependent,
                shown_buffer_of(*job, pass, *traits), slice_of(program, kernel.symbol)});
  if (pass > 0 && traits->is_data_dependent) run_earlier_launches(*input, stop);
  if (stop.stop_requested()) return nullptr;
  const std::lock_guard lock(mutex);
  kept.emplace_front(job, input);
  if (kept.size() > most_kept) kept.pop_back();
  return input;
}

}  // namespace wg
