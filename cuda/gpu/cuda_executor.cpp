#include "gpu/cuda_executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace wg {
namespace {

[[noreturn]] void refuse_launch(const Launch& launch, const std::string& why) {
  throw LaunchError(fmt::format("The GPU refused to launch {}: {}.", launch.kernel, why));
}

std::string why_refused(const Launch& launch, CUfunction kernel, const DriverError& error) {
  const int most_threads = kernel_attribute(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (launch.block.count() > most_threads) {
    return fmt::format(
        "a block of {} has {} threads, and this kernel, with {} registers per thread, can have {}",
        to_text(launch.block), launch.block.count(),
        kernel_attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), most_threads);
  }
  return fmt::format("it does not allow a grid of {} with blocks of {}: {}", to_text(launch.grid),
                     to_text(launch.block), error.what());
}

void require_resident(const Launch& launch, CUfunction kernel, const Card& card) {
  const int per_sm = resident_blocks(kernel, launch.block, launch.shared_bytes);
  if (per_sm == 0 || launch.grid.count() <= std::int64_t{per_sm} * card.sms) return;
  refuse_launch(
      launch,
      fmt::format("grid.sync() needs all {} blocks to run at once, and this GPU holds {}. Use a "
                  "smaller grid, such as `//@ blocks: {} * sms`",
                  grouped(launch.grid.count()), grouped(per_sm * card.sms), per_sm));
}

/// The least dynamic shared memory, from the launch's own up, with which at most `resident` blocks
/// fit an SM.
std::int64_t padded_shared_bytes(CUfunction kernel, const Launch& launch, int resident,
                                 const Card& card) {
  std::int64_t low = launch.shared_bytes;
  if (resident_blocks(kernel, launch.block, low) <= resident) return low;
  for (std::int64_t high = card.shared_bytes_an_sm; low < high;) {
    const std::int64_t middle = (low + high) / 2;
    if (resident_blocks(kernel, launch.block, middle) <= resident) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return resident_blocks(kernel, launch.block, low) > 0 ? low : launch.shared_bytes;
}

bool holds_pointers(const Buffer& buffer) {
  return buffer.address != 0 && may_hold_pointers(buffer.element);
}

}  // namespace

Executor::Executor(Stream& stream)
    : stream_(stream),
      pool_([&stream](std::size_t bytes) { return stream.context().allocate(bytes); },
            [&stream](void* to, std::span<const std::byte> from) {
              stream.copy(to, from.data(), from.size());
            }) {}

void Executor::prepare(const Workload& work, const RunOptions& options) {
  place(work, options);
}

double Executor::run(const Workload& work, const RunOptions& options) {
  Placement placed = place(work, options);
  set_back(work.plan, options, placed);
  placed.textures.fill_arrays(stream_);
  const double time_ms = stream_.timed(options.cache, [&] { queue_launches(work.plan, placed); });
  collect_result(work.plan, placed);
  return time_ms;
}

std::vector<KernelFacts> Executor::kernel_facts(const Plan& plan) {
  const std::vector<LoadedProgram*> programs = load(plan);
  std::vector<KernelFacts> facts;
  for (const Launch& launch : plan.launches) {
    CUfunction kernel = programs.at(launch.program)->module().kernel(launch.kernel);
    facts.push_back({{kernel_attribute(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS),
                      kernel_attribute(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                      kernel_attribute(kernel, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)},
                     resident_blocks(kernel, launch.block, launch.shared_bytes)});
  }
  return facts;
}

void Executor::stamp(const Workload& work, const RunOptions& options, int pass, int resident,
                     std::span<BlockStamp> stamps) {
  Placement placed = place(work, options);
  Call& call = placed.calls.at(pass);
  call.shared_bytes =
      padded_shared_bytes(call.kernel, work.plan.launches.at(pass), resident, stream_.card());
  const GpuAllocation storage = pool_.allocate(stamps.size_bytes());
  void* address = storage.get();
  const std::span<std::byte> pointer = call.program->module().variable(stamps_symbol);
  if (pointer.size() != sizeof address) throw LaunchError("This build notes no stamps.");

  for (int run = 0; run < 2; ++run) {  // the first warms up
    set_back(work.plan, options, placed);
    placed.textures.fill_arrays(stream_);
    stream_.copy(pointer.data(), static_cast<const void*>(&address), sizeof address);
    stream_.fill(address, 0, stamps.size_bytes());
    stream_.timed(options.cache, [&] { queue_launches(work.plan, placed); });
  }
  stream_.copy(stamps.data(), address, stamps.size_bytes());
  stream_.finish();
  collect_result(work.plan, placed);
}

void Executor::release() {
  pool_.clear();
  result_.reset();
}

std::vector<LoadedProgram*> Executor::load(const Plan& plan) {
  constexpr std::size_t most_programs = 64;
  stream_.context().make_current();
  std::vector<LoadedProgram*> loaded;
  for (const ProgramPtr& program : plan.programs) {
    const auto found = std::ranges::find_if(programs_, [&](const LoadedProgram& candidate) {
      return candidate.module().program().hash == program->hash;
    });
    if (found == programs_.end()) {
      programs_.emplace_front(stream_, program);
    } else {
      programs_.splice(programs_.begin(), programs_, found);
    }
    loaded.push_back(&programs_.front());
  }
  while (programs_.size() > std::max(most_programs, loaded.size())) programs_.pop_back();
  return loaded;
}

Executor::Placement Executor::place(const Workload& work, const RunOptions& options) {
  Placement placed{.programs = load(work.plan)};
  place_buffers(work, options.result_to, placed);
  const PointerMap pointers = move_stored_pointers(work, placed);
  for (const Launch& launch : work.plan.launches) {
    placed.calls.push_back(make_call(work.plan, launch, pointers, placed));
  }
  return placed;
}

void Executor::place_buffers(const Workload& work, void* result_to, Placement& placed) {
  const Plan& plan = work.plan;
  const int count = static_cast<int>(plan.buffers.size());
  const std::int64_t result_bytes = plan.result_buffer().bytes();
  if (std::exchange(result_bytes_, result_bytes) != result_bytes) result_.reset();

  // For each buffer, which of the needs is its memory, and which its pristine copy.
  std::vector<BufferPool::Need> needs;
  std::vector<std::optional<std::size_t>> memory(count);
  std::vector<std::optional<std::size_t>> pristine(count);
  for (int i = 0; i < count; ++i) {
    const Buffer& buffer = plan.buffers[i];
    const Upload* contents =
        work.uploads.at(i).id != 0 && !holds_pointers(buffer) ? &work.uploads[i] : nullptr;
    const bool is_set_back = contents != nullptr && (buffer.is_written || i == plan.result);
    const auto need = [&](const Upload* held) {
      needs.push_back({static_cast<std::size_t>(buffer.bytes()), held});
      return needs.size() - 1;
    };
    if (is_set_back) pristine[i] = need(contents);
    if (i != plan.result && buffer.symbol.empty())
      memory[i] = need(is_set_back ? nullptr : contents);
  }
  const std::vector<void*> taken = pool_.take(needs);
  if (result_to == nullptr && !result_) result_ = pool_.allocate(result_bytes);

  placed.memory.resize(count);
  placed.sources.resize(count);
  placed.memory.at(plan.result) = result_to != nullptr ? result_to : result_.get();
  for (int i = 0; i < count; ++i) {
    const Upload& upload = work.uploads[i];
    if (memory[i]) placed.memory[i] = taken[*memory[i]];
    if (pristine[i]) {
      const std::size_t bytes = std::min(upload.bytes.size(), needs[*pristine[i]].bytes);
      placed.sources[i] = {upload.id, {static_cast<const std::byte*>(taken[*pristine[i]]), bytes}};
    } else if (!plan.buffers[i].symbol.empty()) {
      placed.sources[i] = upload;
    }
  }
}

PointerMap Executor::move_stored_pointers(const Workload& work, Placement& placed) {
  const std::vector<Buffer>& buffers = work.plan.buffers;
  std::vector<std::uint64_t> addresses(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].address == 0) continue;
    addresses[i] = address_of(buffers[i].symbol.empty()
                                  ? placed.memory[i]
                                  : placed.programs.front()->variable_of(buffers[i]).data());
  }
  PointerMap pointers(buffers, addresses);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const std::span<const std::byte> bytes = work.uploads[i].bytes;
    if (bytes.empty() || !holds_pointers(buffers[i])) continue;
    const auto moved = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    pointers.move_pointers_in(*moved);
    placed.sources[i] = {moved_id_--, *moved, moved};
  }
  return pointers;
}

Executor::Call Executor::make_call(const Plan& plan, const Launch& launch,
                                   const PointerMap& pointers, Placement& placed) const {
  LoadedProgram& program = *placed.programs.at(launch.program);
  Call call{&program, program.module().kernel(launch.kernel), launch.shared_bytes};
  if (!allow_shared_bytes(call.kernel, launch.shared_bytes)) {
    refuse_launch(launch, fmt::format("a block cannot have {} bytes of dynamic shared memory",
                                      grouped(launch.shared_bytes)));
  }
  if (launch.is_cooperative) require_resident(launch, call.kernel, stream_.card());
  // The driver reads as many arguments, and as many bytes of each, as the kernel has.
  const auto& parameters = program.module().program().find_kernel(launch.kernel)->parameters;
  if (launch.arguments.size() != parameters.size()) {
    refuse_launch(launch, fmt::format("it takes {} arguments, but was given {}", parameters.size(),
                                      launch.arguments.size()));
  }
  call.addresses.resize(parameters.size());
  call.values.resize(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    const bool is_buffer = argument.buffer >= 0;
    if ((is_buffer ? 8 : std::ssize(argument.value)) < parameters[i].bytes()) {
      refuse_launch(launch, fmt::format("the value of {} has too few bytes", parameters[i].name));
    }
    if (is_buffer) {
      const Buffer& buffer = plan.buffers.at(argument.buffer);
      call.addresses[i] = buffer.symbol.empty() ? placed.memory[argument.buffer]
                                                : program.variable_of(buffer).data();
      call.addresses[i] = static_cast<std::byte*>(call.addresses[i]) + argument.offset;
      if (argument.texture) {
        call.addresses[i] = pointer_to(
            placed.textures.make(stream_.context(), buffer, call.addresses[i], *argument.texture));
      }
    }
    call.values[i] = argument.value;
    pointers.move_pointers_in(call.values[i]);
    call.arguments.push_back(is_buffer ? static_cast<void*>(&call.addresses[i])
                                       : call.values[i].data());
  }
  return call;
}

void Executor::set_back(const Plan& plan, const RunOptions& options, const Placement& placed) {
  for (LoadedProgram* program : placed.programs) program->set_variables(plan, placed.sources);
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const std::span<const std::byte> source = placed.sources[i].bytes;
    if (placed.memory[i] != nullptr) stream_.copy(placed.memory[i], source.data(), source.size());
  }
  if (!options.fill || placed.sources.at(plan.result).id != 0) return;
  const Buffer& result = plan.result_buffer();
  stream_.fill(placed.memory[plan.result], *options.fill, result.bytes());
  if (!result.is_written) return;
  for (const LoadedProgram* program : placed.programs) {
    const std::span<std::byte> variable = program->variable_of(result);
    stream_.fill(variable.data(), *options.fill, variable.size());
  }
}

void Executor::queue_launches(const Plan& plan, Placement& placed) {
  for (int pass = 0; pass < plan.passes(); ++pass) {
    const Launch& launch = plan.launches[pass];
    Call& call = placed.calls[pass];
    if (pass > 0 && placed.calls[pass - 1].program != call.program) {
      call.program->take_variables_from(*placed.calls[pass - 1].program);
    }
    try {
      const auto queue = launch.is_cooperative ? &Stream::launch_cooperative : &Stream::launch;
      (stream_.*queue)(call.kernel, launch.grid, launch.block, call.shared_bytes,
                       call.arguments.data());
    } catch (const DriverError& error) {
      if (error.status != CUDA_ERROR_INVALID_VALUE &&
          error.status != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) {
        throw;
      }
      refuse_launch(launch, why_refused(launch, call.kernel, error));
    }
  }
}

void Executor::collect_result(const Plan& plan, const Placement& placed) {
  placed.textures.read_surfaces(stream_);
  if (plan.result_buffer().symbol.empty()) return;
  for (auto call = placed.calls.rbegin(); call != placed.calls.rend(); ++call) {
    const std::span<std::byte> variable = call->program->variable_of(plan.result_buffer());
    if (variable.empty()) continue;
    stream_.copy(placed.memory[plan.result], variable.data(), variable.size());
    stream_.finish();
    return;
  }
}

}  // namespace wg
