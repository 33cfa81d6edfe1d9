// CUDA arrays: making them, asking about them, and every kind of copy to and from them.
#include <cstdio>
#include <numeric>
#include <vector>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

void print(const std::vector<int>& values) {
  for (int value : values) std::printf("%d ", value);
  std::printf("\n");
}

void describe(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  cudaArrayGetInfo(&format, &extent, &flags, array);
  std::printf("%zu x %zu x %zu of (%d %d %d %d) kind %d, flags %u\n", extent.width, extent.height,
              extent.depth, format.x, format.y, format.z, format.w, format.f, flags);
}

cudaError_t make(cudaChannelFormatDesc format, size_t width, size_t height, size_t depth,
                 unsigned flags = 0) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMalloc3DArray(&array, &format, {width, height, depth}, flags);
  if (error == cudaSuccess && array != nullptr) describe(array);
  if (error == cudaSuccess) cudaFreeArray(array);
  return error;
}

void refusals() {
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  const auto real = cudaChannelFormatKindFloat, whole = cudaChannelFormatKindUnsigned;
  SHOW(make(cudaCreateChannelDesc<uchar4>(), 7, 0, 0));
  SHOW(make(cudaCreateChannelDescHalf2(), 7, 3, 2));
  SHOW(make(cudaCreateChannelDesc(32, 32, 32, 0, real), 4, 4, 0));
  SHOW(make(cudaCreateChannelDesc(8, 0, 0, 0, real), 4, 4, 0));
  SHOW(make(cudaCreateChannelDesc(64, 0, 0, 0, real), 4, 4, 0));
  SHOW(make(cudaCreateChannelDesc(8, 16, 0, 0, whole), 4, 4, 0));
  SHOW(make(cudaCreateChannelDesc<double>(), 4, 4, 0));
  SHOW(make(ints, 0, 0, 0));
  SHOW(make(ints, 0, 4, 0));
  SHOW(make(ints, 4, 0, 4));
  SHOW(make(ints, 131072, 0, 0));
  SHOW(make(ints, 131073, 0, 0));
  SHOW(make(ints, 131073, 1, 0));
  SHOW(make(ints, 1, 65536, 0));
  SHOW(make(ints, 1, 65537, 0));
  SHOW(make(ints, 1, 16385, 1));
  SHOW(make(ints, 1, 1, 32769));
  SHOW(make(ints, 4, 0, 4, cudaArrayLayered));
  SHOW(make(ints, 4, 4, 0, cudaArrayLayered));
  SHOW(make(ints, 4, 4, 2049, cudaArrayLayered));
  SHOW(make(ints, 32769, 4, 2, cudaArrayLayered));
  SHOW(make(ints, 4, 4, 6, cudaArrayCubemap));
  SHOW(make(ints, 4, 5, 6, cudaArrayCubemap));
  SHOW(make(ints, 4, 4, 12, cudaArrayCubemap));
  SHOW(make(ints, 4, 4, 12, cudaArrayCubemap | cudaArrayLayered));
  SHOW(make(ints, 4, 4, 0, cudaArraySurfaceLoadStore | cudaArrayTextureGather));
  SHOW(make(ints, 4, 4, 4, cudaArrayTextureGather));
  SHOW(make(ints, 4, 4, 0, 1 << 20));
  cudaArray_t array;
  SHOW(cudaMallocArray(nullptr, &ints, 4, 4));
  SHOW(cudaMallocArray(&array, nullptr, 4, 4));
  SHOW(cudaMallocArray(&array, &ints, 0, 0));
  SHOW(cudaMallocArray(&array, &ints, 4, 4, cudaArrayLayered));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
}

void flat_copies() {
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  std::vector<int> host(20), back(20);
  std::iota(host.begin(), host.end(), 0);
  cudaArray_t array, other;
  cudaMallocArray(&array, &ints, 5, 4);
  cudaMallocArray(&other, &ints, 4, 5);
  describe(array);
  cudaChannelFormatDesc format;
  SHOW(cudaGetChannelDesc(&format, array));
  std::printf("%d %d\n", format.x, format.f);
  const auto in = cudaMemcpyHostToDevice, out = cudaMemcpyDeviceToHost;
  const auto within = cudaMemcpyDeviceToDevice;
  int* const from = host.data();
  int* const to = back.data();

  SHOW(cudaMemcpy2DToArray(array, 0, 0, from, 20, 20, 4, in));
  SHOW(cudaMemcpy2DToArray(array, 4, 1, from, 40, 8, 2, cudaMemcpyDefault));
  SHOW(cudaMemcpy2DFromArray(to, 20, array, 0, 0, 20, 4, out));
  print(back);
  SHOW(cudaMemcpyToArray(other, 0, 0, from, 80, in));
  SHOW(cudaMemcpyToArray(other, 8, 1, from, 36, in));
  SHOW(cudaMemcpyFromArray(to, other, 4, 0, 76, out));
  print(back);
  SHOW(cudaMemcpy2DArrayToArray(other, 4, 3, array, 8, 0, 12, 2, within));
  SHOW(cudaMemcpyArrayToArray(other, 0, 0, array, 4, 2, 28, within));
  int* device;
  cudaMalloc(&device, 80);
  SHOW(cudaMemcpy2DFromArrayAsync(device, 16, other, 0, 0, 16, 5, within));
  SHOW(cudaMemcpy2DToArrayAsync(array, 0, 0, device, 20, 20, 4, within));
  SHOW(cudaMemcpyFromArrayAsync(to, array, 0, 0, 80, out));
  cudaDeviceSynchronize();
  print(back);

  SHOW(cudaMemcpy2DToArray(array, 0, 0, from, 20, 0, 0, in));
  SHOW(cudaMemcpy2DToArray(array, 4, 0, from, 20, 20, 1, in));
  SHOW(cudaMemcpy2DToArray(array, 0, 3, from, 20, 20, 2, in));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, from, 16, 20, 2, in));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, from, 20, 5, 4, in));
  SHOW(cudaMemcpy2DToArray(array, 1, 0, from, 20, 4, 4, in));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, from, 20, 20, 4, out));
  SHOW(cudaMemcpy2DFromArray(to, 20, array, 0, 0, 20, 4, in));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, from, 20, 20, 4, in));
  SHOW(cudaMemcpyToArray(array, 4, 0, from, 80, in));
  cudaFree(device);
  SHOW(cudaFreeArray(array));
  SHOW(cudaFreeArray(other));
}

void box_copies() {
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  std::vector<int> host(24), back(24);
  std::iota(host.begin(), host.end(), 0);
  cudaArray_t array, other;
  cudaMalloc3DArray(&array, &ints, {4, 3, 2});
  cudaMalloc3DArray(&other, &ints, {4, 3, 2}, cudaArrayLayered);

  cudaMemcpy3DParms up{};
  up.srcPtr = make_cudaPitchedPtr(host.data(), 16, 4, 3);
  up.dstArray = array;
  up.extent = {4, 3, 2};
  up.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&up));
  up.dstArray = other;
  SHOW(cudaMemcpy3DAsync(&up));

  cudaMemcpy3DParms across{};
  across.srcArray = array;
  across.srcPos = {2, 1, 1};
  across.dstArray = other;
  across.dstPos = {1, 0, 0};
  across.extent = {2, 2, 1};
  across.kind = cudaMemcpyDeviceToDevice;
  SHOW(cudaMemcpy3D(&across));

  cudaMemcpy3DParms down{};
  down.srcArray = other;
  down.dstPtr = make_cudaPitchedPtr(back.data(), 16, 4, 3);
  down.dstPos = {0, 1, 0};
  down.extent = {3, 2, 2};
  down.kind = cudaMemcpyDeviceToHost;
  SHOW(cudaMemcpy3D(&down));
  print(back);
  down.dstPos = {1, 0, 0};
  down.extent = {2, 3, 2};
  SHOW(cudaMemcpy3D(&down));
  print(back);
  down.dstPos = {4, 0, 0};
  SHOW(cudaMemcpy3D(&down));
  print(back);

  up.extent = {16, 3, 2};  // in bytes, where an array wants elements
  SHOW(cudaMemcpy3D(&up));
  up.extent = {4, 3, 3};
  SHOW(cudaMemcpy3D(&up));
  up.extent = {4, 3, 2};
  up.dstPtr = down.dstPtr;
  SHOW(cudaMemcpy3D(&up));
  cudaFreeArray(array);
  cudaFreeArray(other);
}

int main() {
  refusals();
  flat_copies();
  box_copies();
}
