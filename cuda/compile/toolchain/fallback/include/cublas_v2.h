// cuBLAS under its usual names, for a machine that lacks NVIDIA's header. Programs count on the
// other headers that NVIDIA's brings with it.
#pragma once

#define CUBLAS_V2_H_

#include <cuComplex.h>
#include <cublas_api.h>
#include <cuda_runtime.h>
#include <library_types.h>
#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSgemm cublasSgemm_v2
#define cublasSgemv cublasSgemv_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasSdot cublasSdot_v2
#define cublasSscal cublasSscal_v2
#define cublasSnrm2 cublasSnrm2_v2
#define cublasScopy cublasScopy_v2
#define cublasDgemm cublasDgemm_v2
#define cublasDgemv cublasDgemv_v2
#define cublasDaxpy cublasDaxpy_v2
#define cublasDdot cublasDdot_v2
#define cublasDscal cublasDscal_v2
#define cublasDnrm2 cublasDnrm2_v2
#define cublasDcopy cublasDcopy_v2
