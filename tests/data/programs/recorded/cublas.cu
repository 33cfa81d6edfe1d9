// The cuBLAS calls that courses compare against, on whole numbers, whose sums are exact in any
// order. With nvcc, link -lcublas.
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <vector>

#define SHOW(call) std::printf("%s: %s\n", #call, cublasGetStatusName(call))

constexpr int count = 64;

template <class T>
T* filled(int step) {
  std::vector<T> host(count);
  for (int i = 0; i < count; ++i) host[i] = i * step % 11 - 5;
  T* device;
  cudaMalloc(&device, count * sizeof(T));
  cublasSetVector(count, sizeof(T), host.data(), 1, device, 1);
  return device;
}

template <class T>
void print(const T* device, int shown) {
  std::vector<T> host(shown);
  cublasGetVector(shown, sizeof(T), device, 1, host.data(), 1);
  for (T value : host) std::printf("%g ", value + 0.0);
  std::printf("\n");
}

template <class T, class Gemm, class Gemv>
void products(cublasHandle_t handle, Gemm gemm, Gemv gemv) {
  T *a = filled<T>(3), *b = filled<T>(7), *c = filled<T>(5);
  const T two = 2, minus_one = -1, zero = 0;
  for (auto left : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (auto right : {CUBLAS_OP_N, CUBLAS_OP_C}) {
      gemm(handle, left, right, 3, 4, 5, &two, a, 6, b, 7, &minus_one, c, 4);
      print(c, 16);
    }
    gemv(handle, left, 3, 4, &two, a, 5, b, 2, &minus_one, c, -3);
    print(c, 12);
  }
  cudaMemset(c, 0xff, count * sizeof(T));  // NaNs, which a beta of 0 must not read
  gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &two, a, 2, b, 2, &zero, c, 2);
  gemv(handle, CUBLAS_OP_N, 2, 2, &two, a, 2, b, 1, &zero, c + 4, 1);
  gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 0, &two, a, 2, b, 2, &two, c, 2);
  print(c, 6);
  for (T* each : {a, b, c}) cudaFree(each);
}

template <class T, class Axpy, class Dot, class Scal, class Nrm2, class Copy>
void vectors(cublasHandle_t handle, Axpy axpy, Dot dot, Scal scal, Nrm2 nrm2, Copy copy) {
  T *x = filled<T>(3), *y = filled<T>(7);
  const T three = 3;
  T result = -1;
  axpy(handle, 6, &three, x, 2, y, 1);
  axpy(handle, 3, &three, x, -1, y, 3);
  scal(handle, 4, &three, y, 2);
  scal(handle, 4, &three, y, -1);
  copy(handle, 3, x, 1, y + 9, -1);
  print(y, 12);
  dot(handle, 20, x, 3, y, -2, &result);
  std::printf("dot %g\n", result);
  dot(handle, 0, x, 1, y, 1, &result);
  std::printf("dot of nothing %g\n", result);
  nrm2(handle, 30, x, 2, &result);
  std::printf("nrm2 %.4f\n", result);

  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  dot(handle, 8, x, 1, x, 1, y + 20);
  axpy(handle, 4, y + 20, x, 1, y + 21, 1);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  print(y + 20, 5);
  cudaFree(x);
  cudaFree(y);
}

void refusals(cublasHandle_t handle) {
  float *a = filled<float>(3), *c = filled<float>(5), host[16] = {};
  const float one = 1;
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  SHOW(cublasSgemm(nullptr, N, N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemm(handle, cublasOperation_t(7), N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemm(handle, N, N, -1, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemm(handle, N, N, 3, 2, 2, &one, a, 2, a, 2, &one, c, 3));
  SHOW(cublasSgemm(handle, N, T, 2, 3, 2, &one, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemm(handle, T, N, 3, 2, 2, &one, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemm(handle, N, N, 0, 2, 2, &one, a, 0, a, 2, &one, c, 1));
  SHOW(cublasSgemm(handle, N, N, 0, 2, 2, &one, a, 1, a, 2, &one, c, 1));
  SHOW(cublasSgemm(handle, N, N, 2, 2, 2, nullptr, a, 2, a, 2, &one, c, 2));
  SHOW(cublasSgemv(handle, N, 3, -2, &one, a, 3, a, 1, &one, c, 1));
  SHOW(cublasSgemv(handle, T, 3, 2, &one, a, 2, a, 1, &one, c, 1));
  SHOW(cublasSgemv(handle, N, 3, 2, &one, a, 3, a, 0, &one, c, 1));
  SHOW(cublasSgemv(handle, N, 3, 2, &one, a, 3, a, 1, &one, c, 0));
  SHOW(cublasSaxpy(handle, -1, &one, a, 1, c, 1));
  SHOW(cublasSetVector(4, 0, host, 1, c, 1));
  SHOW(cublasSetVector(4, 4, host, 0, c, 1));
  SHOW(cublasSetVector(-1, 4, host, 1, c, 1));
  SHOW(cublasSetVector(0, 4, host, 1, c, 1));
  SHOW(cublasSetVector(count + 1, 4, std::vector<float>(count + 1).data(), 1, c, 1));
  SHOW(cublasSetMatrix(-1, 2, 4, host, 4, c, 4));
  SHOW(cublasSetMatrix(3, 2, 4, host, 2, c, 4));
  SHOW(cublasGetMatrix(3, 2, 4, c, 0, host, 4));
  SHOW(cublasSetPointerMode(handle, cublasPointerMode_t(5)));
  SHOW(cublasSetMathMode(handle, cublasMath_t(9)));
  SHOW(cublasSetStream(nullptr, 0));
  SHOW(cublasDestroy(nullptr));
  cudaGetLastError();
  cudaFree(a);
  cudaFree(c);
}

void settings(cublasHandle_t handle) {
  cudaStream_t stream, told;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  SHOW(cublasSetStream(handle, stream));
  SHOW(cublasGetStream(handle, &told));
  SHOW(cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH));
  cublasMath_t math;
  cublasPointerMode_t pointers;
  SHOW(cublasGetMathMode(handle, &math));
  SHOW(cublasGetPointerMode(handle, &pointers));
  std::printf("same stream %d, math %d, pointers %d\n", told == stream, math, pointers);

  float host[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, *x = filled<float>(3);
  const float ten = 10;
  cudaDeviceSynchronize();
  SHOW(cublasSetMatrixAsync(2, 3, sizeof(float), host, 4, x, 3, stream));
  SHOW(cublasSscal(handle, 9, &ten, x, 1));
  SHOW(cublasGetVectorAsync(4, sizeof(float), x, 2, host, 3, stream));
  cudaStreamSynchronize(stream);
  SHOW(cublasGetMatrix(1, 2, sizeof(float), x + 1, 3, host + 1, 6));
  for (float value : host) std::printf("%g ", value);
  std::printf("\n");
  cublasSetStream(handle, nullptr);
  cudaStreamDestroy(stream);
  cudaFree(x);
}

int main() {
  cublasHandle_t handle;
  SHOW(cublasCreate(&handle));
  products<float>(handle, cublasSgemm, cublasSgemv);
  products<double>(handle, cublasDgemm, cublasDgemv);
  vectors<float>(handle, cublasSaxpy, cublasSdot, cublasSscal, cublasSnrm2, cublasScopy);
  vectors<double>(handle, cublasDaxpy, cublasDdot, cublasDscal, cublasDnrm2, cublasDcopy);
  settings(handle);
  refusals(handle);
  SHOW(cublasDestroy(handle));
  for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99}) {
    std::printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)),
                cublasGetStatusString(cublasStatus_t(status)));
  }
}
