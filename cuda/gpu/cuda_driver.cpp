#include "gpu/cuda_driver.hpp"

#include <fmt/core.h>

#include <array>
#include "platform/shared_library.hpp"

namespace wg {
namespace {

Driver load_driver() {
  Driver loaded;
  const SharedLibrary library(cuda_driver_library);
  if (!library.is_loaded()) return loaded;
  const auto find = [&]<class Function>(Function& function, const char* symbol) {
    function = reinterpret_cast<Function>(library.find(symbol));
    if (function == nullptr) loaded.missing = symbol;
  };
#define WG_FIND(name, suffix) find(loaded.name, #name suffix);
  WG_DRIVER_FUNCTIONS(WG_FIND)
#undef WG_FIND
  find(loaded.register_gl_buffer, "cuGraphicsGLRegisterBuffer");
  loaded.is_found = loaded.cuInit != nullptr;
  return loaded;
}

std::string failure_text(CUresult status, std::string_view call) {
  const char* text = nullptr;
  driver().cuGetErrorString(status, &text);
  return fmt::format("{} ({} gave {})", text != nullptr ? text : "unknown error",
                     call.substr(0, call.find('(')), static_cast<int>(status));
}

CUdevice first_device() {
  WG_CUDA(cuInit(0));
  CUdevice device = 0;
  WG_CUDA(cuDeviceGet(&device, 0));
  return device;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load_driver();
  return loaded;
}

DriverError::DriverError(CUresult status, std::string_view call)
    : GpuError(status == CUDA_ERROR_OUT_OF_MEMORY ? Kind::OutOfMemory : Kind::Other,
               failure_text(status, call)),
      status(status) {}

Card read_card() {
  const CUdevice device = first_device();
  // An old driver does not know them all, and must still be able to name its card.
  const auto attribute = [device](CUdevice_attribute which) {
    int value = 0;
    driver().cuDeviceGetAttribute(&value, which, device);
    return value;
  };
  std::array<char, 256> name{};
  WG_CUDA(cuDeviceGetName(name.data(), name.size() - 1, device));
  Card card;
  card.name = name.data();
  card.major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  card.minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  card.sms = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  card.threads_an_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  card.blocks_an_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
  card.shared_bytes_an_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  card.reserved_shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  card.registers_an_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
  card.l2_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  card.clock_mhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
  // Data move twice in each cycle of the memory's clock, which is given in kHz.
  card.peak_dram_gb_per_s = 2.0 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                            attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8 / 1e6;
  return card;
}

Context::Context() {
  if (!driver().is_found || !driver().missing.empty()) {
    throw GpuError(GpuError::Kind::Other, driver().is_found
                                              ? "the NVIDIA driver lacks " + driver().missing
                                              : "no NVIDIA driver was found");
  }
  device_ = first_device();
  WG_CUDA(cuDevicePrimaryCtxRetain(&context_, device_));
}

Context::~Context() {
  driver().cuDevicePrimaryCtxRelease(device_);
}

Owned<CUstream> Context::make_stream() const {
  make_current();
  CUstream stream = nullptr;
  WG_CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return own(stream, driver().cuStreamDestroy);
}

Owned<CUevent> Context::make_event() const {
  make_current();
  CUevent event = nullptr;
  WG_CUDA(cuEventCreate(&event, CU_EVENT_DEFAULT));
  return own(event, driver().cuEventDestroy);
}

GpuAllocation Context::allocate(std::size_t bytes) const {
  make_current();
  CUdeviceptr address = 0;
  WG_CUDA(cuMemAlloc(&address, std::max<std::size_t>(bytes, 1)));
  return own(pointer_to(address), [](void* memory) { driver().cuMemFree(address_of(memory)); });
}

GpuAllocation Context::allocate_pinned(std::size_t bytes) const {
  make_current();
  void* memory = nullptr;
  WG_CUDA(cuMemHostAlloc(&memory, std::max<std::size_t>(bytes, 1), CU_MEMHOSTALLOC_DEVICEMAP));
  return own(memory, driver().cuMemFreeHost);
}

GpuAllocation Context::try_to_pin(std::span<std::byte> memory) const {
  make_current();
  if (driver().cuMemHostRegister(memory.data(), memory.size(), 0) != CUDA_SUCCESS) return {};
  return own(static_cast<void*>(memory.data()), driver().cuMemHostUnregister);
}

}  // namespace wg
