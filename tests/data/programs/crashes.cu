// A kernel is given a bad pointer, or fails an assertion. The host prints what each call returns.
#include <cassert>
#include <cstdio>
#include <string>

__global__ void store(int* out, bool may) {
  assert(may);
  *out = 1;
}

void show(cudaError_t error) { std::puts(cudaGetErrorName(error)); }

int main(int, char** argv) {
  const std::string mode = argv[1];
  int on_host, *d_out;
  cudaMalloc(&d_out, 4 * sizeof(int));
  int* given = d_out;
  if (mode == "null") given = nullptr;
  if (mode == "host") given = &on_host;
  if (mode == "freed") cudaFree(d_out);
  if (mode == "misaligned") given = (int*)((char*)d_out + 1);
  if (mode == "near") given = d_out + 4;
  store<<<1, 1>>>(given, mode != "assert");
  show(cudaGetLastError());
  show(cudaDeviceSynchronize());
  show(cudaGetLastError());
  show(cudaMalloc(&d_out, sizeof(int)));
}
