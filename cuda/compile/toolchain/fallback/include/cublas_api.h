// The cuBLAS calls that the emulator has, for a machine that lacks NVIDIA's header.
#pragma once

#include <cuda_runtime_api.h>

#define CUBLAS_API_H_

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N = 0, CUBLAS_OP_T = 1, CUBLAS_OP_C = 2 } cublasOperation_t;

typedef enum { CUBLAS_POINTER_MODE_HOST = 0, CUBLAS_POINTER_MODE_DEVICE = 1 } cublasPointerMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3
} cublasMath_t;

typedef struct cublasContext* cublasHandle_t;

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);

#define __WARPGLASS_BLAS_COPIES(way)                                                               \
  cublasStatus_t cublas##way##Vector(int n, int size, const void* x, int incx, void* y, int incy); \
  cublasStatus_t cublas##way##VectorAsync(int n, int size, const void* x, int incx, void* y,       \
                                          int incy, cudaStream_t stream);                          \
  cublasStatus_t cublas##way##Matrix(int rows, int columns, int size, const void* a, int lda,      \
                                     void* b, int ldb);                                            \
  cublasStatus_t cublas##way##MatrixAsync(int rows, int columns, int size, const void* a, int lda, \
                                          void* b, int ldb, cudaStream_t stream);
__WARPGLASS_BLAS_COPIES(Set)
__WARPGLASS_BLAS_COPIES(Get)

#define __WARPGLASS_BLAS_ARITHMETIC(letter, T)                                                     \
  cublasStatus_t cublas##letter##gemm_v2(cublasHandle_t handle, cublasOperation_t transa,          \
                                         cublasOperation_t transb, int m, int n, int k,            \
                                         const T* alpha, const T* a, int lda, const T* b, int ldb, \
                                         const T* beta, T* c, int ldc);                            \
  cublasStatus_t cublas##letter##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m,    \
                                         int n, const T* alpha, const T* a, int lda, const T* x,   \
                                         int incx, const T* beta, T* y, int incy);                 \
  cublasStatus_t cublas##letter##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, \
                                         int incx, T* y, int incy);                                \
  cublasStatus_t cublas##letter##dot_v2(cublasHandle_t handle, int n, const T* x, int incx,        \
                                        const T* y, int incy, T* result);                          \
  cublasStatus_t cublas##letter##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x,       \
                                         int incx);                                                \
  cublasStatus_t cublas##letter##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx,       \
                                         T* result);                                               \
  cublasStatus_t cublas##letter##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, \
                                         int incy);
__WARPGLASS_BLAS_ARITHMETIC(S, float)
__WARPGLASS_BLAS_ARITHMETIC(D, double)

#ifdef __cplusplus
}
#endif
