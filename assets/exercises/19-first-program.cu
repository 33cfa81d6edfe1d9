//@ title: A first whole program
//@ goal: The kernel adds two arrays. Write the host code in
//    `add_on_gpu`: allocate device memory, copy `a` and `b` there,
//    launch the kernel, copy `c` back, and free the memory. Copy
//    no more than you must.
//@ hint: `cudaMalloc(&d_a, bytes)` allocates. It counts in bytes, so
//    `bytes` is `n * sizeof(float)`.
//@ hint: `cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice)` copies
//    to the device. The destination comes first.
//@ hint: Launch with `add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n)`.
//    Then copy `d_c` to `c` with `cudaMemcpyDeviceToHost`.
//@ case: 1000 elements
//@ args: 1000
//@ budget: copied-bytes <= 12000
//@ case: 257 elements
//@ args: 257
//@ case: 1 element
//@ args: 1

#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// a, b and c are in the host's memory.
void add_on_gpu(const float* a, const float* b, float* c, int n) {
#ifdef SKELETON
  // Your code goes here.
#else
  size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
  cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
#endif
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  std::vector<float> a(n), b(n), c(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i + 1;
    b[i] = 10 * (i % 7 + 1);
  }
  add_on_gpu(a.data(), b.data(), c.data(), n);
  for (int i = 0; i < n; ++i) printf("c[%d] = %g\n", i, c[i]);
}
