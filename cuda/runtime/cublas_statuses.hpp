// What cuBLAS calls its statuses, for the runtime library and for findings.
#pragma once

#include "compile/toolchain/fallback/include/cublas_api.h"

namespace wg::runtime {

struct CublasStatusText {
  const char* name;
  const char* meaning;
};

inline CublasStatusText cublas_status_text(int status) {
#define WG_STATUS(name, meaning) \
  case name:                     \
    return {#name, meaning};
  switch (status) {
    WG_STATUS(CUBLAS_STATUS_SUCCESS, "success")
    WG_STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized")
    WG_STATUS(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed")
    WG_STATUS(CUBLAS_STATUS_INVALID_VALUE,
              "an unsupported value or parameter was passed to the function")
    WG_STATUS(CUBLAS_STATUS_ARCH_MISMATCH,
              "the function requires an architectural feature absent from the device")
    WG_STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to GPU memory space failed")
    WG_STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the function failed to launch on the GPU")
    WG_STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed")
    WG_STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "the requested functionality is not supported")
    WG_STATUS(CUBLAS_STATUS_LICENSE_ERROR, "the license check failed")
    default:
      return {"unrecognized status", "unrecognized status"};
  }
#undef WG_STATUS
}

}  // namespace wg::runtime
