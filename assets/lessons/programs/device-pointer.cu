#include <cstdio>
#include <vector>

__global__ void twice(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 2 * data[i];
}

int main() {
  const int n = 250000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> h_data(n);
  for (int i = 0; i < n; ++i) h_data[i] = i;
  float* d_data;
  cudaMalloc(&d_data, bytes);
  cudaMemcpy(d_data, h_data.data(), bytes,
             cudaMemcpyHostToDevice);
  twice<<<(n + 255) / 256, 256>>>(d_data, n);
  cudaDeviceSynchronize();
  printf("element 21 is %g\n", d_data[21]);
  cudaFree(d_data);
}
