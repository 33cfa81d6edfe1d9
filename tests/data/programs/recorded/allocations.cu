// Device, pitched, pinned, mapped, registered and stream-ordered memory.
#include <cstdlib>
#include "show.h"

__global__ void add(int* data, int n, int amount) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] += amount;
}

struct Node {
  Node* next;
  int value;
};
__global__ void sum_list(const Node* node, int* sum) {
  for (*sum = 0; node != nullptr; node = node->next) *sum += node->value;
}

void describe(const char* name, const void* pointer) {
  cudaPointerAttributes about{};
  const cudaError_t error = cudaPointerGetAttributes(&about, pointer);
  std::printf("%s: %s, type %d, device %d, on device %d, on host %d\n", name, cudaGetErrorName(error), about.type,
              about.device, about.devicePointer == pointer, about.hostPointer == pointer);
}

int main() {
  int *device, *pinned, *mapped, *ordered, *empty = (int*)8;
  int* plain = (int*)std::calloc(5000, sizeof(int));
  SHOW(cudaMalloc(&device, 100 * sizeof(int)));
  SHOW(cudaMalloc(&empty, 0));
  std::printf("aligned %d, empty is null %d\n", (size_t)device % 256 == 0, empty == nullptr);
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaHostAlloc(&pinned, 100 * sizeof(int), cudaHostAllocMapped));
  SHOW(cudaHostAlloc(&empty, 4, 99));
  SHOW(cudaHostGetDevicePointer(&mapped, pinned + 1, 0));
  SHOW(cudaHostGetDevicePointer(&empty, plain, 0));
  SHOW(cudaHostGetDevicePointer(&empty, device, 0));
  unsigned flags = 0;
  SHOW(cudaHostGetFlags(&flags, pinned));
  std::printf("flags %u\n", flags);
  for (int i = 0; i < 100; ++i) pinned[i] = i;
  add<<<1, 32>>>(mapped, 98, 1000);
  cudaDeviceSynchronize();
  std::printf("%d %d %d %d\n", pinned[0], pinned[1], pinned[98], pinned[99]);

  describe("device", device + 3);
  describe("pinned", pinned + 3);
  describe("plain", plain);
  SHOW(cudaHostRegister(plain, 5000 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostRegister(plain + 10, 40, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(nullptr, 40, cudaHostRegisterDefault));
  SHOW(cudaHostGetDevicePointer(&mapped, plain, 0));
  for (int turn = 0; turn < 2; ++turn) {
    plain[4000] += 5;
    add<<<1, 64>>>(mapped, 4999, 7);
    cudaDeviceSynchronize();
  }
  std::printf("%d %d %d\n", plain[0], plain[4000], plain[4999]);
  SHOW(cudaHostUnregister(plain));
  SHOW(cudaHostUnregister(plain));

  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(plain));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(pinned));

  for (size_t width : {1, 512, 513, 5000}) {
    size_t pitch;
    cudaMallocPitch(&empty, &pitch, width, 3);
    std::printf("pitch %zu for %zu\n", pitch, width);
    cudaFree(empty);
  }

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  SHOW(cudaMallocAsync(&ordered, 10 * sizeof(int), stream));
  cudaMemsetAsync(ordered, 0, 10 * sizeof(int), stream);
  add<<<1, 32, 0, stream>>>(ordered, 10, 3);
  cudaMemcpyAsync(plain, ordered, 10 * sizeof(int), cudaMemcpyDeviceToHost, stream);
  SHOW(cudaFreeAsync(ordered, stream));
  cudaStreamSynchronize(stream);
  std::printf("%d\n", plain[9]);
  cudaMemPool_t pool;
  unsigned long long keep = 1 << 20;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));

  Node* head = nullptr;
  for (int i = 1; i <= 6000; ++i) {
    const Node node{head, i};
    cudaMalloc(&head, sizeof node);
    cudaMemcpy(head, &node, sizeof node, cudaMemcpyHostToDevice);
  }
  sum_list<<<1, 1>>>(head, device);
  cudaMemcpy(plain, device, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", plain[0]);
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(device));
}
