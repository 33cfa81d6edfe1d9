// Registering device code, asking about kernels, and launching them.
#include <fmt/core.h>

#include "compile/toolchain/toolchain.hpp"
#include "core/text.hpp"
#include "model/limits.hpp"
#include "model/occupancy.hpp"
#include "runtime/device/call_table.hpp"
#include "runtime/device/card_properties.hpp"
#include "runtime/device/launches.hpp"

namespace wg::runtime {
namespace {

/// As `dim3` holds them.
using UnsignedSides = std::array<std::uint32_t, 3>;

void register_module(Device& device, Address handle, Rest code) {
  if (device.kernels.modules.contains(handle)) return;
  Module module;
  try {
    DeviceCode read = read_device_code(code.bytes);
    module.optimized = std::make_shared<const Program>(std::move(read.optimized));
    if (read.unoptimized && device.request.checks) {
      module.unoptimized = std::make_shared<const Program>(std::move(*read.unoptimized));
    }
    device.allocations.add_sources(module.optimized->files);
    device.allocations.memory().load(module.optimized);
  } catch (const std::runtime_error& error) {
    device.report.add_fault(
        {.kind = FindingKind::Unsupported,
         .file = device.request.executable.filename().string(),
         .message =
             fmt::format("the emulator cannot read the program's device code: {}", error.what())});
    device.stop.request_stop();
    return;
  }
  device.kernels.modules[handle] = std::move(module);
}

void register_kernel(Device& device, Address module_handle, Address stub, Rest symbol) {
  const auto module = device.kernels.modules.find(module_handle);
  if (module == device.kernels.modules.end()) return;
  const ProgramPtr& program = module->second.optimized;
  const auto signature = std::ranges::find(program->kernels, symbol.bytes, &Signature::symbol);
  const ptx::Function* function = ptx::module_of(program)->find(symbol.bytes);
  if (signature == program->kernels.end() || function == nullptr || !function->has_body) return;
  device.kernels.kernels.try_emplace(
      stub, Kernel{&module->second, &*signature, function,
                   &*device.names->kernels.insert(signature->name).first,
                   default_shared_bytes - signature->resources.static_shared_bytes});
}

void register_variable(Device& device, Address module_handle, Address on_host, Rest symbol) {
  const auto module = device.kernels.modules.find(module_handle);
  if (module == device.kernels.modules.end()) return;
  Allocation* variable =
      device.allocations.memory().variable(module->second.optimized, std::string(symbol.bytes));
  if (variable == nullptr) return;
  device.kernels.variables[on_host] = variable;
  if (variable->kind != MemoryKind::Managed ||
      device.allocations.share_variable(*variable, on_host))
    return;
  device.report.add_fault(
      {.kind = FindingKind::Unsupported,
       .file = module->second.optimized->files.at(0).name,
       .message = fmt::format("this system cannot share the `__managed__` variable `{}` with the "
                              "emulator. Allocate it with `cudaMallocManaged`.",
                              variable->region.name)});
  device.stop.request_stop();
}

Kernel& kernel_at(Device& device, Address stub) {
  const auto found = device.kernels.kernels.find(stub);
  if (found == device.kernels.kernels.end()) {
    refuse(cudaErrorInvalidResourceHandle, "What it is given is not a `__global__` function.");
  }
  return found->second;
}

void describe_kernel(Device& device, Address stub, Pointer<ParameterSizes> answer) {
  ParameterSizes sizes;
  if (const auto found = device.kernels.kernels.find(stub); found != device.kernels.kernels.end()) {
    const std::vector<ptx::Storage>& parameters = found->second.function->parameters;
    sizes.count = static_cast<int>(std::min<std::size_t>(parameters.size(), max_kernel_parameters));
    for (int i = 0; i < sizes.count; ++i)
      sizes.bytes[i] = static_cast<std::uint16_t>(parameters[i].bytes);
  }
  device.host.write(answer, sizes);
}

int resident_blocks(const Device& device, const Kernel& kernel, std::int64_t threads,
                    std::uint64_t shared_bytes) {
  if (threads > max_threads_a_block ||
      shared_bytes > static_cast<std::uint64_t>(kernel.max_dynamic_shared_bytes))
    return 0;
  const KernelResources& resources = kernel.signature->resources;
  return occupancy(device.card, {static_cast<int>(threads), resources.registers,
                                 resources.static_shared_bytes + static_cast<int>(shared_bytes)})
      .blocks;
}

Dim3 legal_sides(const UnsignedSides& sides, const char* what) {
  // Beyond this, the product of the three could overflow.
  const auto is_huge = [](std::uint32_t side) { return side > 1U << 20; };
  if (std::ranges::max(sides) > INT32_MAX || std::ranges::count_if(sides, is_huge) > 1) {
    refuse(cudaErrorInvalidValue,
           fmt::format(
               "Its {} is {}x{}x{}, which is too large. A negative size becomes such a number.",
               what, sides[0], sides[1], sides[2]));
  }
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])};
}

void require_legal_launch(const Device& device, const Kernel& kernel, const Launch& launch) {
  if (launch.shared_bytes < 0 || launch.shared_bytes > kernel.max_dynamic_shared_bytes) {
    refuse(
        cudaErrorInvalidValue,
        fmt::format(
            "It asks for {} bytes of dynamic shared memory, and the kernel may have {}. A "
            "block can have up to {} in all on this card, after "
            "`cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)`.",
            grouped(launch.shared_bytes), grouped(kernel.max_dynamic_shared_bytes),
            grouped(most_shared_bytes_of(device.card))));
  }
  KernelResources resources = kernel.signature->resources;
  const int registers = std::exchange(resources.registers, 1);
  const std::string for_shape =
      refusal(launch, resources, kernel.function->max_threads, &device.card);
  if (!for_shape.empty()) refuse(cudaErrorInvalidValue, for_shape);
  resources.registers = registers;
  const std::string for_registers = refusal(launch, resources, 0, &device.card);
  if (!for_registers.empty()) refuse(cudaErrorLaunchOutOfResources, for_registers);
}

template <bool IsCooperative>
void launch_kernel(Device& device, Address stub, UnsignedSides grid, UnsignedSides block,
                   std::int64_t shared_bytes, Address stream_handle, Rest values) {
  Kernel& kernel = kernel_at(device, stub);
  device.call.kernel = kernel.name;
  Stream& stream = device.stream(stream_handle);
  Launch launch{0, *kernel.name, legal_sides(grid, "grid"), legal_sides(block, "block"),
                shared_bytes};
  require_legal_launch(device, kernel, launch);
  if constexpr (IsCooperative) {
    const int room =
        device.card.sms * resident_blocks(device, kernel, launch.block.count(), shared_bytes);
    if (launch.grid.count() > room) {
      refuse(
          cudaErrorCooperativeLaunchTooLarge,
          fmt::format("All {} of its blocks must be on the card at once, and only {} fit. Size the "
                      "grid with `cudaOccupancyMaxActiveBlocksPerMultiprocessor`.",
                      grouped(launch.grid.count()), grouped(room)));
    }
  }
  std::span<const std::byte> left = std::as_bytes(std::span(values.bytes));
  for (const ptx::Storage& parameter : kernel.function->parameters) {
    if (std::ssize(left) < parameter.bytes)
      refuse(cudaErrorInvalidValue, "It is given no arguments for the kernel.");
    launch.arguments.push_back({.value = {left.begin(), left.begin() + parameter.bytes}});
    left = left.subspan(parameter.bytes);
  }
  device.submit(stream, work_of_launch(device, kernel, std::move(launch), IsCooperative));
}

cudaFuncAttributes attributes_of_kernel(const Device& device, const Kernel& kernel) {
  const KernelResources& resources = kernel.signature->resources;
  cudaFuncAttributes about{};
  about.sharedSizeBytes = resources.static_shared_bytes;
  about.localSizeBytes = resources.local_bytes;
  for (const ptx::Storage& variable : ptx::module_of(kernel.module->optimized)->variables) {
    if (variable.space == ptx::Space::Constant) about.constSizeBytes += variable.bytes;
  }
  about.numRegs = resources.registers;
  int& threads = about.maxThreadsPerBlock;
  threads = kernel.function->max_threads > 0 ? kernel.function->max_threads : max_threads_a_block;
  while (threads > warp_size && resident_blocks(device, kernel, threads, 0) == 0)
    threads -= warp_size;
  about.binaryVersion = device.card.arch();
  // CUB chooses its kernels by this, and the program may have been built for another card.
  about.ptxVersion = compiled_arch(*kernel.module->optimized);
  about.maxDynamicSharedSizeBytes = static_cast<int>(kernel.max_dynamic_shared_bytes);
  about.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return about;
}

void set_kernel_attribute(Device& device, Address stub, int attribute, int value) {
  Kernel& kernel = kernel_at(device, stub);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return;  // only a hint
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
    refuse_as_unsupported("The emulator lacks that attribute.");
  const int most =
      most_shared_bytes_of(device.card) - kernel.signature->resources.static_shared_bytes;
  if (value < 0 || value > most) {
    refuse(cudaErrorInvalidValue,
           fmt::format("On the {}, `{}` can have at most {} bytes of dynamic shared memory.",
                       device.card.name, *kernel.name, grouped(most)));
  }
  kernel.max_dynamic_shared_bytes = value;
}

void tell_occupancy(Device& device, Pointer<int> blocks, Address stub, int threads,
                    std::uint64_t shared_bytes) {
  const Kernel& kernel = kernel_at(device, stub);
  if (threads <= 0) refuse(cudaErrorInvalidValue, "A block needs at least one thread.");
  device.host.write(blocks, resident_blocks(device, kernel, threads, shared_bytes));
}

}  // namespace

void add_kernel_calls(CallTable& table) {
  using enum CallKind;
  table.add("register a module", Stateless, register_module);
  table.add("register a kernel", Stateless, register_kernel);
  table.add("register a variable", Stateless, register_variable);
  table.add("describe a kernel", Stateless, describe_kernel);
  table.add("cudaLaunchKernel", Listed, launch_kernel<false>);
  table.add("cudaLaunchCooperativeKernel", Listed, launch_kernel<true>);

  table.add("cudaFuncGetAttributes", Unlisted,
            [](Device& device, Pointer<cudaFuncAttributes> about, Address stub) {
              device.host.write(about, attributes_of_kernel(device, kernel_at(device, stub)));
            });
  table.add("cudaFuncSetAttribute", Unlisted, set_kernel_attribute);
  // These are hints about a card's speed, which the estimates leave out.
  for (const char* name : {"cudaFuncSetCacheConfig", "cudaFuncSetSharedMemConfig"}) {
    table.add(name, Unlisted, [](Device& device, Address stub) { kernel_at(device, stub); });
  }
  table.add("cudaOccupancyMaxActiveBlocksPerMultiprocessor", Unlisted, tell_occupancy);
  table.add("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", Unlisted, tell_occupancy);
}

}  // namespace wg::runtime
