// Copies and memsets of every shape, and those that the runtime refuses.
#include "show.h"

__device__ int table[8] = {1, 2, 3};
__constant__ float gain;

void print(const unsigned char* bytes, int n) {
  for (int i = 0; i < n; ++i) std::printf("%02x", bytes[i]);
  std::printf("\n");
}

int main() {
  unsigned char host[120], back[120] = {}, *a, *b, *pinned;
  for (int i = 0; i < 120; ++i) host[i] = i;
  cudaMalloc(&a, 120);
  cudaMalloc(&b, 120);
  cudaMallocHost(&pinned, 120);
  SHOW(cudaMemset(b, 0x1ab, 120));
  SHOW(cudaMemcpy(a, host, 120, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(b + 3, a + 50, 7, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2D(b + 12, 5, a, 10, 3, 4, cudaMemcpyDefault));
  SHOW(cudaMemset2D(b + 34, 4, 0xcd, 1, 3));
  SHOW(cudaMemcpy2D(back, 8, b, 8, 8, 6, cudaMemcpyDeviceToHost));
  print(back, 48);
  SHOW(cudaMemcpy(back, host + 9, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemset(pinned, 7, 120));
  cudaDeviceSynchronize();
  print(back, 4);
  print(pinned, 4);

  cudaPitchedPtr volume;
  SHOW(cudaMalloc3D(&volume, make_cudaExtent(6, 5, 4)));
  std::printf("%zu %zu %zu\n", volume.pitch, volume.xsize, volume.ysize);
  SHOW(cudaMemset3D(volume, 0xee, make_cudaExtent(6, 5, 4)));
  cudaMemcpy3DParms box{};
  box.srcPtr = make_cudaPitchedPtr(host, 6, 6, 5);
  box.srcPos = make_cudaPos(1, 2, 1);
  box.dstPtr = volume;
  box.dstPos = make_cudaPos(2, 0, 2);
  box.extent = make_cudaExtent(3, 2, 2);
  box.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&box));
  box = {};
  box.srcPtr = volume;
  box.dstPtr = make_cudaPitchedPtr(back, 6, 6, 5);
  box.extent = make_cudaExtent(6, 5, 4);
  box.kind = cudaMemcpyDeviceToHost;
  SHOW(cudaMemcpy3DAsync(&box));
  cudaDeviceSynchronize();
  print(back + 54, 54);
  box.extent.width = 7;
  SHOW(cudaMemcpy3D(&box));

  int numbers[8] = {10, 20}, *address;
  size_t size;
  SHOW(cudaMemcpyToSymbolAsync(table, numbers, 8, 16));
  SHOW(cudaGetSymbolAddress((void**)&address, table));
  SHOW(cudaGetSymbolSize(&size, table));
  SHOW(cudaMemset(address + 7, 1, 4));
  SHOW(cudaMemcpyFromSymbol(numbers, table, size));
  for (int number : numbers) std::printf("%d ", number);
  std::printf("\n");

  SHOW(cudaMemcpy(a, host, 121, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(back, a + 100, 21, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(back, a, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(a, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(a, host, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(back, a, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(back, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(back, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(b, a, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(b, a, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(b, a, 8, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(pinned, a, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(a, pinned, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(a, pinned, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(a, host, 8, (cudaMemcpyKind)7));
  SHOW(cudaMemcpy(a, nullptr, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, a, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(a, 4, host, 8, 6, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(a, 60, host, 8, 6, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(a, 0, 121));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(a, 4, 0, 6, 2));
  SHOW(cudaMemcpyToSymbol(gain, numbers, 8));
  SHOW(cudaMemcpyToSymbol(table, numbers, 8, 28));
  SHOW(cudaMemcpyToSymbol(numbers, numbers, 4));
  SHOW(cudaMemcpyToSymbol("gain", numbers, 4));
  SHOW(cudaMemcpyToSymbol(gain, numbers, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(numbers, gain, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaFree(address));
  SHOW(cudaFree(b));
  SHOW(cudaMemcpy(b, host, 8, cudaMemcpyHostToDevice));
}
