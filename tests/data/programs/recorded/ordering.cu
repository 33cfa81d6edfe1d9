// Streams, events, host functions and several host threads.
#include <thread>
#include <vector>
#include "show.h"

__global__ void step(int* value, int factor, int amount) { *value = *value * factor + amount; }
__global__ void greet(int n) { printf("kernel %d\n", n); }

void CUDART_CB add_hundred(void* value) { *(int*)value += 100; }
void CUDART_CB report(cudaStream_t, cudaError_t status, void* value) {
  std::printf("callback: %s, %d\n", cudaGetErrorName(status), *(int*)value);
}

int main() {
  int *pinned, *device, least, greatest, priority;
  unsigned flags;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMalloc(&device, 4 * sizeof(int));
  cudaStream_t first, second;
  cudaEvent_t start, stop, untimed;
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW(cudaStreamCreateWithPriority(&first, cudaStreamNonBlocking, -99));
  SHOW(cudaStreamCreateWithFlags(&second, 7));
  SHOW(cudaStreamCreate(&second));
  cudaStreamGetPriority(first, &priority);
  cudaStreamGetFlags(first, &flags);
  std::printf("%d %d %d %u\n", least, greatest, priority, flags);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  SHOW(cudaEventCreateWithFlags(&untimed, 99));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamWaitEvent(first, start));

  *pinned = 1;
  cudaEventRecord(start, first);
  cudaMemcpyAsync(device, pinned, sizeof(int), cudaMemcpyHostToDevice, first);
  step<<<1, 1, 0, first>>>(device, 2, 3);
  cudaEventRecord(untimed, first);
  cudaStreamWaitEvent(second, untimed);
  cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, second);
  cudaLaunchHostFunc(second, add_hundred, pinned);
  step<<<1, 1, 0, second>>>(pinned, 2, 0);
  cudaStreamAddCallback(second, report, pinned, 0);
  cudaEventRecord(stop, second);
  while (cudaEventQuery(stop) == cudaErrorNotReady) continue;
  SHOW(cudaStreamSynchronize(second));
  SHOW(cudaStreamQuery(second));
  float ms = 0;
  SHOW(cudaEventElapsedTime(&ms, start, stop));
  std::printf("%d, took time %d\n", *pinned, ms > 0);
  SHOW(cudaEventElapsedTime(&ms, start, untimed));
  SHOW(cudaEventElapsedTime(nullptr, start, stop));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(untimed));
  SHOW(cudaStreamDestroy(first));
  SHOW(cudaStreamDestroy(nullptr));

  greet<<<1, 1>>>(1);
  std::puts("before the copy");
  cudaMemcpy(&priority, device, sizeof(int), cudaMemcpyDeviceToHost);
  std::puts("after the copy");
  greet<<<1, 1, 0, second>>>(2);
  cudaStreamSynchronize(second);
  std::puts("after the stream");
  greet<<<1, 1>>>(3);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  std::puts("after the event");
  greet<<<1, 1>>>(4);
  cudaFreeHost(pinned);
  std::puts("after the free");
  cudaDeviceSynchronize();

  int results[4], errors[4];
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      cudaMemsetAsync(device + i, 0, sizeof(int), cudaStreamPerThread);
      for (int turn = 0; turn < 20; ++turn) step<<<1, 1, 0, cudaStreamPerThread>>>(device + i, 1, i + 1);
      cudaMemcpyAsync(results + i, device + i, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
      cudaStreamSynchronize(cudaStreamPerThread);
      if (i == 2) cudaSetDevice(-1);
      errors[i] = cudaPeekAtLastError();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int i = 0; i < 4; ++i) std::printf("%d %d\n", results[i], errors[i]);
  SHOW(cudaGetLastError());
  greet<<<1, 1>>>(5);
  cudaDeviceReset();
  std::puts("after the reset");
}
