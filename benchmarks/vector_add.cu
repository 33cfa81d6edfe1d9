// For programs.py. The argument says how many times one block adds the two vectors.
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main(int, char** argv) {
  const int n = 256;
  float a[n], b[n], sum[n], *d_a, *d_b, *d_sum;
  for (int i = 0; i < n; ++i) a[i] = i, b[i] = 2 * i;
  cudaMalloc(&d_a, sizeof a);
  cudaMalloc(&d_b, sizeof b);
  cudaMalloc(&d_sum, sizeof sum);
  cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
  for (int left = std::atoi(argv[1]); left > 0; --left) add<<<1, n>>>(d_a, d_b, d_sum, n);
  cudaMemcpy(sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_sum);
  std::printf("%g\n", sum[n - 1]);
  return sum[n - 1] == 3 * (n - 1) ? 0 : 1;
}
