// The calls that the compiler makes: it registers kernels and variables, and turns <<<>>> into
// a push, a pop and a launch.
#include <cstring>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/library/forward.hpp"
#include "runtime/protocol.hpp"

namespace wg::runtime {
namespace {

struct PushedLaunch {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  CodePlace place;
};

/// What the compiler hands to `__cudaRegisterFatBinary`.
struct BinaryWrapper {
  int magic;
  int version;
  const char* code;  ///< a length of 8 bytes, and then that many
};

/// An argument of one launch may itself make a launch, so they form a stack.
thread_local std::array<PushedLaunch, 16> pushed_launches;
thread_local std::size_t pushed_count = 0;
thread_local std::optional<CodePlace> place_of_popped;

/// Only the device knows how many parameters a kernel has, and their sizes.
const std::vector<std::uint16_t>& parameter_sizes(const void* kernel) {
  // Never destroyed, because a program may launch a kernel from the destructor of a global.
  static auto& known = *new std::map<const void*, std::vector<std::uint16_t>>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(kernel);
  if (is_new) {
    ParameterSizes sizes;
    send_call({"describe a kernel", packed(kernel, &sizes), false, CodePlace{}});
    entry->second.assign(sizes.bytes.begin(), sizes.bytes.begin() + std::max(sizes.count, 0));
  }
  return entry->second;
}

cudaError_t launch(const char* name, bool per_thread, const void* kernel, dim3 grid, dim3 block,
                   void** arguments, std::size_t shared_bytes, cudaStream_t stream) {
  OutgoingCall call{name, packed(kernel, grid, block, shared_bytes, stream), per_thread,
                    std::exchange(place_of_popped, std::nullopt)};
  const std::vector<std::uint16_t>& sizes = parameter_sizes(kernel);
  for (std::size_t i = 0; arguments != nullptr && i < sizes.size(); ++i) {
    call.arguments.append(static_cast<const char*>(arguments[i]), sizes[i]);
  }
  return forward(call);
}

cudaError_t launch_configured(bool per_thread, const cudaLaunchConfig_t& how, const void* kernel,
                              void** arguments) {
  const char* name = "cudaLaunchKernel";
  for (unsigned i = 0; i < how.numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = how.attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0) {
      name = "cudaLaunchCooperativeKernel";
    }
    const auto& cluster = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension &&
        cluster.x * cluster.y * cluster.z > 1) {
      return forward({"cudaLaunchAttributeClusterDimension"});
    }
  }
  return launch(name, per_thread, kernel, how.gridDim, how.blockDim, arguments,
                how.dynamicSmemBytes, how.stream);
}

}  // namespace
}  // namespace wg::runtime

namespace rt = wg::runtime;

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,bugprone-macro-parentheses)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const char* code = static_cast<const rt::BinaryWrapper*>(wrapper)->code;
  std::uint64_t size = 0;
  std::memcpy(&size, code, sizeof size);
  rt::send_call({"register a module", rt::packed(wrapper).append(code + sizeof size, size), false,
                 wg::CodePlace{}});
  return static_cast<void**>(wrapper);
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}

int __cudaRegisterFunction(void** module, const char* stub, char* /*name*/, const char* symbol) {
  return rt::send_call(
      {"register a kernel", rt::packed(module, stub) + symbol, false, wg::CodePlace{}});
}

void __cudaRegisterVar(void** module, char* on_host, char* /*name*/, const char* symbol) {
  rt::send_call(
      {"register a variable", rt::packed(module, on_host) + symbol, false, wg::CodePlace{}});
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  rt::pushed_launches.at(rt::pushed_count++) = {grid, block, shared_bytes, stream,
                                                wg::current_place()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       cudaStream_t* stream) {
  // With nothing pushed, the kernel was called as a plain function. CUDA refuses a grid of 0.
  const rt::PushedLaunch popped =
      rt::pushed_count > 0 ? rt::pushed_launches[--rt::pushed_count] : rt::PushedLaunch{0, 0};
  *grid = popped.grid;
  *block = popped.block;
  *shared_bytes = popped.shared_bytes;
  *stream = popped.stream;
  if (popped.place.line != 0) rt::place_of_popped = popped.place;
  return cudaSuccess;
}

#define WG_DEFINE_LAUNCHES(ending, per_thread)                                                   \
  cudaError_t cudaLaunchKernel##ending(const void* kernel, dim3 grid, dim3 block, void** values, \
                                       std::size_t shared, cudaStream_t stream) {                \
    return rt::launch("cudaLaunchKernel", per_thread, kernel, grid, block, values, shared,       \
                      stream);                                                                   \
  }                                                                                              \
  cudaError_t cudaLaunchCooperativeKernel##ending(const void* kernel, dim3 grid, dim3 block,     \
                                                  void** values, std::size_t shared,             \
                                                  cudaStream_t stream) {                         \
    return rt::launch("cudaLaunchCooperativeKernel", per_thread, kernel, grid, block, values,    \
                      shared, stream);                                                           \
  }                                                                                              \
  cudaError_t cudaLaunchKernelExC##ending(const cudaLaunchConfig_t* how, const void* kernel,     \
                                          void** values) {                                       \
    return rt::launch_configured(per_thread, *how, kernel, values);                              \
  }

WG_DEFINE_LAUNCHES(, false)
WG_DEFINE_LAUNCHES(_ptsz, true)
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,bugprone-macro-parentheses)
