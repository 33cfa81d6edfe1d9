// The calls of cuBLAS that the emulator has. The toolchain refuses a program that makes any other.
#include "compile/toolchain/fallback/include/cublas_api.h"
#include "runtime/cublas_statuses.hpp"
#include "runtime/library/forwarded_call.hpp"

/// After a kernel has crashed, the device answers with an error of the runtime's.
template <>
cublasStatus_t wg::runtime::forward<cublasStatus_t>(const OutgoingCall& call) {
  const int result = send_call(call);
  return result <= CUBLAS_STATUS_LICENSE_ERROR ? static_cast<cublasStatus_t>(result)
                                               : CUBLAS_STATUS_EXECUTION_FAILED;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" const char* cublasGetStatusName(cublasStatus_t status) {
  return wg::runtime::cublas_status_text(status).name;
}

extern "C" const char* cublasGetStatusString(cublasStatus_t status) {
  return wg::runtime::cublas_status_text(status).meaning;
}

// Messages name a call as the program spells it, which is without its "_v2".
#define WG_FORWARD_V2(function, count) \
  WG_DEFINE(function##_v2, function##_v2, #function, count, false)

WG_FORWARD_V2(cublasCreate, 1)
WG_FORWARD_V2(cublasDestroy, 1)
WG_FORWARD_V2(cublasSetStream, 2)
WG_FORWARD_V2(cublasGetStream, 2)
WG_FORWARD_V2(cublasSetPointerMode, 2)
WG_FORWARD_V2(cublasGetPointerMode, 2)
WG_FORWARD(cublasSetMathMode, 2)
WG_FORWARD(cublasGetMathMode, 2)

WG_FORWARD(cublasSetVector, 6)
WG_FORWARD(cublasGetVector, 6)
WG_FORWARD(cublasSetVectorAsync, 7)
WG_FORWARD(cublasGetVectorAsync, 7)
WG_FORWARD(cublasSetMatrix, 7)
WG_FORWARD(cublasGetMatrix, 7)
WG_FORWARD(cublasSetMatrixAsync, 8)
WG_FORWARD(cublasGetMatrixAsync, 8)

WG_FORWARD_V2(cublasSgemm, 14)
WG_FORWARD_V2(cublasDgemm, 14)
WG_FORWARD_V2(cublasSgemv, 12)
WG_FORWARD_V2(cublasDgemv, 12)
WG_FORWARD_V2(cublasSaxpy, 7)
WG_FORWARD_V2(cublasDaxpy, 7)
WG_FORWARD_V2(cublasSdot, 7)
WG_FORWARD_V2(cublasDdot, 7)
WG_FORWARD_V2(cublasSscal, 5)
WG_FORWARD_V2(cublasDscal, 5)
WG_FORWARD_V2(cublasSnrm2, 5)
WG_FORWARD_V2(cublasDnrm2, 5)
WG_FORWARD_V2(cublasScopy, 6)
WG_FORWARD_V2(cublasDcopy, 6)
// NOLINTEND(readability-identifier-naming)
