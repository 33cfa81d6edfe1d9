// The device as a whole: its properties, its limits and waiting for it.
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "runtime/device/call_table.hpp"
#include "runtime/device/card_properties.hpp"

namespace wg::runtime {
namespace {

struct DeviceSettings {
  /// An H100 starts with these.
  std::map<int, std::size_t> limits{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 8'650'752},
      {cudaLimitMallocHeapSize, 8 << 20},   {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 0}};
  unsigned flags = cudaDeviceMapHost;
  int cache_config = cudaFuncCachePreferNone;
};

void require_only_device(int number) {
  if (number == 0) return;
  refuse(
      cudaErrorInvalidDevice,
      fmt::format("It asks for device {}. The emulator is one GPU, whose number is 0, and cannot "
                  "run a program that needs several GPUs.",
                  number));
}

std::size_t& limit_of(Device& device, int limit) {
  std::map<int, std::size_t>& limits = device.state<DeviceSettings>().limits;
  if (!limits.contains(limit))
    refuse(cudaErrorInvalidValue, "That is no `cudaLimit` of this card.");
  return limits[limit];
}

void set_limit(Device& device, int limit, std::size_t value) {
  std::size_t& held = limit_of(device, limit);
  if (value > static_cast<std::size_t>(device.allocations.card_bytes())) {
    refuse(cudaErrorMemoryAllocation, "That is more than the card's memory.");
  }
  held = value;
  if (limit == cudaLimitStackSize)
    device.allocations.memory().set_stack_bytes(static_cast<std::int64_t>(value));
  if (limit == cudaLimitMallocHeapSize)
    device.allocations.memory().set_heap_bytes(static_cast<std::int64_t>(value));
}

void reset_device(Device& device) {
  device.clear_crash();
  device.wait_for_all();
  std::vector<Allocation*> live;
  for (const auto& [serial, record] : device.allocations.records()) {
    if (record.site != nullptr) live.push_back(record.allocation);
  }
  for (Allocation* allocation : live) device.free(*allocation);
}

}  // namespace

void add_device_calls(CallTable& table) {
  using enum CallKind;
  table.add("cudaDeviceSynchronize", Listed, [](Device& device) { device.wait_for_all(); });
  table.add("cudaDeviceReset", Stateless, reset_device);
  table.add("cudaGetDeviceCount", Stateless,
            [](Device& device, Pointer<int> count) { device.host.write(count, 1); });
  table.add("cudaGetDevice", Stateless,
            [](Device& device, Pointer<int> number) { device.host.write(number, 0); });
  table.add("cudaChooseDevice", Stateless,
            [](Device& device, Pointer<int> number) { device.host.write(number, 0); });
  table.add("cudaSetDevice", Stateless, [](Device&, int number) { require_only_device(number); });
  table.add("cudaGetDeviceProperties", Stateless,
            [](Device& device, Pointer<cudaDeviceProp> about, int number) {
              require_only_device(number);
              device.host.write(about, properties_of(device.card));
            });
  table.add("cudaDeviceGetAttribute", Stateless,
            [](Device& device, Pointer<int> value, int attribute, int number) {
              require_only_device(number);
              const std::optional<int> known = attribute_of(device.card, attribute);
              if (!known) refuse(cudaErrorInvalidValue, "That is no `cudaDeviceAttr`.");
              device.host.write(value, *known);
            });
  table.add("cudaDeviceCanAccessPeer", Stateless,
            [](Device& device, Pointer<int> can, int one, int other) {
              require_only_device(one);
              require_only_device(other);
              device.host.write(can, 0);
            });
  for (const char* name : {"cudaDriverGetVersion", "cudaRuntimeGetVersion"}) {
    table.add(name, Stateless, [](Device& device, Pointer<int> version) {
      device.host.write(version, CUDART_VERSION);
    });
  }

  table.add("cudaDeviceSetLimit", Unlisted, set_limit);
  table.add("cudaDeviceGetLimit", Unlisted,
            [](Device& device, Pointer<std::size_t> value, int limit) {
              device.host.write(value, limit_of(device, limit));
            });
  // These settings change only a card's speed, and the estimates leave them out.
  table.add("cudaCtxResetPersistingL2Cache", Unlisted, [](Device&) {});
  table.add("cudaSetDeviceFlags", Unlisted, [](Device& device, unsigned flags) {
    device.state<DeviceSettings>().flags = flags | cudaDeviceMapHost;
  });
  table.add("cudaGetDeviceFlags", Unlisted, [](Device& device, Pointer<unsigned> flags) {
    device.host.write(flags, device.state<DeviceSettings>().flags);
  });
  table.add("cudaDeviceSetCacheConfig", Unlisted, [](Device& device, int config) {
    device.state<DeviceSettings>().cache_config = config;
  });
  table.add("cudaDeviceGetCacheConfig", Unlisted, [](Device& device, Pointer<int> config) {
    device.host.write(config, device.state<DeviceSettings>().cache_config);
  });
  // Every card since Maxwell has banks of four bytes, whatever is asked for.
  table.add("cudaDeviceSetSharedMemConfig", Unlisted, [](Device&) {});
  table.add("cudaDeviceGetSharedMemConfig", Unlisted, [](Device& device, Pointer<int> config) {
    device.host.write(config, cudaSharedMemBankSizeFourByte);
  });
}

}  // namespace wg::runtime
