// Allocating and freeing, and asking about memory.
#include <fmt/core.h>

#include "core/text.hpp"
#include "runtime/device/call_table.hpp"

namespace wg::runtime {
namespace {

constexpr std::uint64_t pitch_step_bytes = 512;
/// All stream-ordered memory comes from this one pool.
constexpr Address default_pool = 0x800;

/// Null for 0 bytes.
Allocation* allocate_into(Device& device, Pointer<Address> pointer, std::uint64_t bytes,
                          MemoryKind kind) {
  device.host.write(pointer, 0);
  device.graphs.forbid_unsafe_call(device.call.thread);
  if (bytes == 0) return nullptr;
  Allocation& made = device.allocations.allocate(bytes, kind, *device.call.site);
  // Only the check notes what kernels write.
  if (!device.request.checks) made.mark_written(0, made.region.bytes);
  if (is_shared_with_host(made)) device.guards.open_new(made);
  device.host.write(pointer, made.address);
  return &made;
}

void allocate_pinned(Device& device, Pointer<Address> pointer, std::uint64_t bytes,
                     unsigned flags) {
  if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) {
    refuse(cudaErrorInvalidValue, "Its flags are none of `cudaHostAlloc`'s.");
  }
  if (const Allocation* made = allocate_into(device, pointer, bytes, MemoryKind::Pinned)) {
    device.allocations.record_of(*made)->flags = flags | cudaHostAllocMapped;
  }
}

/// The largest number where the product would overflow.
std::uint64_t product_or_most(std::uint64_t one, std::uint64_t other) {
  return one != 0 && other > UINT64_MAX / one ? UINT64_MAX : one * other;
}

std::uint64_t pitch_for(std::uint64_t row_bytes) {
  return product_or_most(row_bytes / pitch_step_bytes + (row_bytes % pitch_step_bytes != 0 ? 1 : 0),
                         pitch_step_bytes);
}

/// Refuses the call unless `address` is the start of an allocation that it may free.
Allocation& allocation_to_free(Device& device, Address address, bool frees_pinned) {
  const auto [same, allocation, offset] = device.allocations.locate(address);
  if (allocation == nullptr || allocation->kind == MemoryKind::Registered) {
    refuse(cudaErrorInvalidValue,
           "Its pointer did not come from CUDA. Memory from `malloc` needs `free`, and memory from "
           "`new` needs `delete`.");
  }
  const std::string name = name_in_message(*allocation);
  if (allocation->is_freed) {
    throw CallError{
        cudaErrorInvalidValue,
        fmt::format("It is given {}, which was already freed on {}. Remove one of the two calls.",
                    name, allocation->freed_at),
        FindingKind::Freed, allocation->region.name};
  }
  const Allocations::Record* record = device.allocations.record_of(*allocation);
  if (record == nullptr || record->site == nullptr) {
    refuse(
        cudaErrorInvalidValue,
        fmt::format("It is given {}, which the host did not allocate, and so cannot free.", name));
  }
  if (offset != 0) {
    refuse(
        cudaErrorInvalidValue,
        fmt::format(
            "Its pointer is {} bytes from the start of {}. Pass the pointer as it was allocated.",
            grouped(offset), name));
  }
  if ((allocation->kind == MemoryKind::Pinned) != frees_pinned) {
    refuse(cudaErrorInvalidValue, fmt::format("It is given {}, which needs `{}`.", name,
                                              frees_pinned ? "cudaFree" : "cudaFreeHost"));
  }
  return *allocation;
}

void free_after_waiting(Device& device, Address address, bool frees_pinned) {
  if (address == 0) return;
  device.graphs.forbid_unsafe_call(device.call.thread);
  Allocation& allocation = allocation_to_free(device, address, frees_pinned);
  device.wait_for(device.streams.end_of_all());
  device.free(allocation);
}

/// Allocating and freeing count as writing all of it, so a use from another stream must be ordered.
void order_in_stream(Device& device, Stream& stream, Allocation& allocation) {
  const Stamp stamp = device.streams.start_work(stream);
  const auto bytes = static_cast<std::uint32_t>(allocation.region.bytes);
  if (device.request.checks) {
    device.uses.add({device.call.site, nullptr, stream.number}, stamp, stream.end,
                    {&allocation, AccessKind::Store, {{0, bytes}}});
  }
  device.streams.finish_work(stream, {});
}

Stream& stream_outside_capture(Device& device, Address handle) {
  Stream& stream = device.stream(handle);
  if (device.graphs.status_of(stream) != cudaStreamCaptureStatusNone) {
    refuse_as_unsupported(
        "The emulator cannot allocate or free within a graph. Do that before the capture.");
  }
  return stream;
}

void allocate_in_stream(Device& device, Pointer<Address> pointer, std::uint64_t bytes,
                        Address handle) {
  Stream& stream = stream_outside_capture(device, handle);
  if (Allocation* made = allocate_into(device, pointer, bytes, MemoryKind::Device))
    order_in_stream(device, stream, *made);
}

void register_memory(Device& device, Address address, std::uint64_t bytes, unsigned flags) {
  if (address == 0 || bytes == 0)
    refuse(cudaErrorInvalidValue, "Its pointer is null, or its size is 0.");
  for (const auto& [serial, record] : device.allocations.records()) {
    const Allocation& other = *record.allocation;
    if (other.kind == MemoryKind::Registered && address < other.address + other.region.bytes &&
        other.address < address + bytes) {
      refuse(cudaErrorHostMemoryAlreadyRegistered,
             fmt::format("That overlaps the memory that was registered on {}.", other.origin));
    }
  }
  if (device.allocations.locate(address).allocation != nullptr) {
    refuse(cudaErrorInvalidValue, "That memory came from CUDA, so it needs no registering.");
  }
  device.allocations.record_of(device.allocations.adopt(address, bytes, *device.call.site))->flags =
      flags;
}

void unregister_memory(Device& device, Address address) {
  const Location found = device.allocations.locate(address);
  if (found.allocation == nullptr || !found.is_in_program() || found.offset != 0) {
    refuse(cudaErrorHostMemoryNotRegistered,
           "Its pointer is not one that `cudaHostRegister` was given.");
  }
  device.wait_for(device.streams.end_of_all());
  device.free(*found.allocation);
}

const Allocations::Record& mapped_record(Device& device, Address address) {
  const Allocation* allocation = device.allocations.locate(address, 1, "pointer").allocation;
  if (allocation == nullptr || (is_on_device(allocation) && !is_shared_with_host(*allocation))) {
    refuse(cudaErrorInvalidValue,
           "Its pointer is not pinned memory. Use `cudaHostAlloc` or `cudaHostRegister` first.");
  }
  return *device.allocations.record_of(*allocation);
}

cudaPointerAttributes attributes_of(Device& device, Address address) {
  const auto [same, allocation, offset] = device.allocations.locate(address);
  void* const pointer = std::bit_cast<void*>(address);
  cudaPointerAttributes about{};
  if (allocation == nullptr || allocation->is_freed || offset < 0 ||
      offset >= allocation->region.bytes) {
    about.device = cudaInvalidDeviceId;
    about.hostPointer = pointer;
    return about;
  }
  about.type = allocation->kind == MemoryKind::Managed ? cudaMemoryTypeManaged
               : is_on_device(allocation)              ? cudaMemoryTypeDevice
                                                       : cudaMemoryTypeHost;
  about.devicePointer = pointer;
  if (about.type != cudaMemoryTypeDevice) about.hostPointer = pointer;
  return about;
}

/// The emulator does not move managed memory, so a hint about it only has to be a valid one.
void check_hint(Device& device, Address address, std::uint64_t bytes) {
  const Allocation* allocation = device.allocations.locate(address, bytes, "memory").allocation;
  if (allocation == nullptr || allocation->kind != MemoryKind::Managed) {
    refuse(cudaErrorInvalidValue,
           "It works only on managed memory, which comes from `cudaMallocManaged`.");
  }
}

}  // namespace

void add_memory_calls(CallTable& table) {
  using enum CallKind;
  using Size = std::uint64_t;
  table.add("cudaMalloc", Listed, [](Device& device, Pointer<Address> pointer, Size bytes) {
    allocate_into(device, pointer, bytes, MemoryKind::Device);
  });
  table.add("cudaMallocManaged", Listed,
            [](Device& device, Pointer<Address> pointer, Size bytes, unsigned flags) {
              if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
                refuse(cudaErrorInvalidValue,
                       "Its flags must be `cudaMemAttachGlobal` or `cudaMemAttachHost`.");
              }
              allocate_into(device, pointer, bytes, MemoryKind::Managed);
            });
  table.add("cudaHostAlloc", Listed, allocate_pinned);
  table.add("cudaMallocHost", Listed, [](Device& device, Pointer<Address> pointer, Size bytes) {
    allocate_pinned(device, pointer, bytes, 0);
  });
  table.add(
      "cudaMallocPitch", Listed,
      [](Device& device, Pointer<Address> pointer, Pointer<Size> pitch, Size row_bytes, Size rows) {
        device.host.write(pitch, pitch_for(row_bytes));
        allocate_into(device, pointer, product_or_most(pitch_for(row_bytes), rows),
                      MemoryKind::Device);
      });
  table.add("cudaMalloc3D", Listed,
            [](Device& device, Pointer<cudaPitchedPtr> volume, cudaExtent size) {
              const Size pitch = pitch_for(size.width);
              device.host.write(volume, {nullptr, pitch, size.width, size.height});
              allocate_into(device, {volume.address},
                            product_or_most(product_or_most(pitch, size.height), size.depth),
                            MemoryKind::Device);
            });
  table.add("cudaFree", Listed,
            [](Device& device, Address address) { free_after_waiting(device, address, false); });
  table.add("cudaFreeHost", Listed,
            [](Device& device, Address address) { free_after_waiting(device, address, true); });

  table.add("cudaMallocAsync", Listed, allocate_in_stream);
  table.add("cudaMallocFromPoolAsync", Listed,
            [](Device& device, Pointer<Address> pointer, Size bytes, Address, Address stream) {
              allocate_in_stream(device, pointer, bytes, stream);
            });
  table.add("cudaFreeAsync", Listed, [](Device& device, Address address, Address handle) {
    Stream& stream = stream_outside_capture(device, handle);
    if (address == 0) return;
    Allocation& allocation = allocation_to_free(device, address, false);
    order_in_stream(device, stream, allocation);
    device.free(allocation);
  });
  for (const char* name : {"cudaDeviceGetDefaultMemPool", "cudaDeviceGetMemPool"}) {
    table.add(name, Unlisted,
              [](Device& device, Pointer<Address> pool) { device.host.write(pool, default_pool); });
  }
  // These decide only when a pool gives its spare memory back.
  for (const char* name : {"cudaMemPoolSetAttribute", "cudaMemPoolTrimTo"}) {
    table.add(name, Unlisted, [](Device&, Address pool) {
      if (pool != default_pool) refuse(cudaErrorInvalidValue, "That is no memory pool.");
    });
  }

  table.add("cudaHostRegister", Listed, register_memory);
  table.add("cudaHostUnregister", Listed, unregister_memory);
  table.add("cudaHostGetDevicePointer", Unlisted,
            [](Device& device, Pointer<Address> on_device, Address on_host) {
              mapped_record(device, on_host);
              device.host.write(on_device, on_host);
            });
  table.add("cudaHostGetFlags", Unlisted,
            [](Device& device, Pointer<unsigned> flags, Address on_host) {
              device.host.write(flags, mapped_record(device, on_host).flags);
            });
  table.add("cudaPointerGetAttributes", Unlisted,
            [](Device& device, Pointer<cudaPointerAttributes> about, Address address) {
              device.host.write(about, attributes_of(device, address));
            });
  table.add(
      "cudaMemGetInfo", Unlisted, [](Device& device, Pointer<Size> free, Pointer<Size> total) {
        const std::int64_t all = device.allocations.card_bytes();
        if (free.address != 0)
          device.host.write(
              free, std::max<std::int64_t>(all - device.allocations.memory().live_bytes(), 0));
        if (total.address != 0) device.host.write(total, all);
      });
  table.add("cudaMemPrefetchAsync", Unlisted, check_hint);
  table.add("cudaMemAdvise", Unlisted, check_hint);
  table.add("cudaStreamAttachMemAsync", Unlisted,
            [](Device& device, Address stream, Address address, Size bytes) {
              device.stream(stream);
              check_hint(device, address, bytes);
            });
}

}  // namespace wg::runtime
