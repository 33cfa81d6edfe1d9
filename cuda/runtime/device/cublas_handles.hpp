// What the calls of cuBLAS share.
#pragma once

#include "runtime/cublas_statuses.hpp"
#include "runtime/device/device.hpp"

namespace wg::runtime {

struct CublasHandle {
  Address stream = 0;
  int pointer_mode = CUBLAS_POINTER_MODE_HOST;
  int math_mode = CUBLAS_DEFAULT_MATH;
};

using CublasHandles = std::map<Address, CublasHandle>;

[[noreturn]] inline void refuse_in_cublas(cublasStatus_t status, std::string cause) {
  throw CallError{
      .code = status, .cause = std::move(cause), .code_name = cublas_status_text(status).name};
}

inline CublasHandle& cublas_handle(Device& device, Address handle) {
  CublasHandles& handles = device.state<CublasHandles>();
  const auto found = handles.find(handle);
  if (found != handles.end()) return found->second;
  refuse_in_cublas(CUBLAS_STATUS_NOT_INITIALIZED,
                   "Its handle did not come from `cublasCreate`, or has been destroyed.");
}

/// For a pointer to a number or a handle.
template <class T>
Pointer<T> cublas_pointer(Pointer<T> pointer) {
  if (pointer.address != 0) return pointer;
  refuse_in_cublas(CUBLAS_STATUS_INVALID_VALUE,
                   "It is given a null pointer in place of a variable's address.");
}

}  // namespace wg::runtime
