#include <cassert>
#include <cstdio>
#include <cstdlib>

__global__ void divide(int* out, int by) {
  assert(by != 0);
  out[threadIdx.x] = 100 / by;
}

void show(const char* call, cudaError_t error) {
  printf("%-7s %s\n", call, cudaGetErrorName(error));
}

// The arguments are the block's size and the divisor.
int main(int argc, char** argv) {
  if (argc < 3) return 1;
  const int threads = atoi(argv[1]), by = atoi(argv[2]);
  int *d_out, *d_more = nullptr;
  cudaMalloc(&d_out, 1024 * sizeof(int));
  divide<<<1, threads>>>(d_out, by);
  show("launch", cudaGetLastError());
  show("wait", cudaDeviceSynchronize());
  show("last", cudaGetLastError());
  show("malloc", cudaMalloc(&d_more, 4));
  int first = -1;
  show("copy", cudaMemcpy(&first, d_out, sizeof(int),
                          cudaMemcpyDeviceToHost));
  cudaFree(d_more);
  cudaFree(d_out);
}
