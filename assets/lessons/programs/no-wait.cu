#include <cstdio>
#include <cstdlib>

__global__ void twice(float* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

// The argument is the number of streams: 1, 2, 4 or 8.
int main(int argc, char** argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 1;
  if (count < 1 || count > 8 || 8 % count != 0) return 1;
  const int n = 1 << 21, part = n / count;
  const size_t bytes = part * sizeof(float);
  cudaStream_t streams[8];
  for (cudaStream_t& s : streams) cudaStreamCreate(&s);
  float *h_data, *d_data;
  cudaMalloc(&d_data, n * sizeof(float));
  cudaMallocHost(&h_data, n * sizeof(float));
  for (int i = 0; i < n; ++i) h_data[i] = 21;

  for (int s = 0; s < count; ++s) {
    const int at = s * part;
    cudaMemcpyAsync(d_data + at, h_data + at, bytes, cudaMemcpyDefault, streams[s]);
    twice<<<part / 256, 256, 0, streams[s]>>>(d_data + at);
    cudaMemcpyAsync(h_data + at, d_data + at, bytes, cudaMemcpyDefault, streams[s]);
  }
  printf("the last is %g\n", h_data[n - 1]);

  cudaFreeHost(h_data);
  cudaFree(d_data);
}
