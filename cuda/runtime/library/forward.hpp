// The runtime library stands in for NVIDIA's. It only forwards each call to the device process.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

#include "platform/program/call_stack.hpp"

namespace wg::runtime {

struct OutgoingCall {
  const char* name;
  std::string arguments;
  bool has_per_thread_default = false;
  std::optional<CodePlace> place;  ///< by default, the caller's
};

/// The values side by side, as the device's handlers take them.
template <class... Values>
std::string packed(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(Values)), ...);
  return bytes;
}

/// Returns when the device has done the call. Calls from several threads take turns.
int send_call(const OutgoingCall& call);

/// What `cudaPeekAtLastError` gives on this thread.
cudaError_t last_error();
void set_last_error(cudaError_t error);

template <class Result = cudaError_t>
Result forward(const OutgoingCall& call) {
  const auto result = static_cast<Result>(send_call(call));
  if constexpr (std::is_same_v<Result, cudaError_t>) {
    if (result != cudaSuccess) set_last_error(result);
  }
  return result;
}

}  // namespace wg::runtime
