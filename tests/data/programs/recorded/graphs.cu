// A captured graph with two branches, copies and a host function; and what capture refuses.
#include "show.h"

__global__ void step(int* value, int factor, int amount) { *value = *value * factor + amount; }
__global__ void join(int* values) { values[0] += values[1]; }
void CUDART_CB count(void* calls) { ++*(int*)calls; }

int main() {
  int *pinned, *device, calls = 0;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMalloc(&device, 2 * sizeof(int));
  cudaStream_t trunk, branch;
  cudaEvent_t forked, joined;
  cudaStreamCreate(&trunk);
  cudaStreamCreate(&branch);
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCaptureStatus status;
  const auto capture = [&](int amount) {
    SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
    cudaMemcpyAsync(device, pinned, sizeof(int), cudaMemcpyHostToDevice, trunk);
    cudaEventRecord(forked, trunk);
    cudaStreamWaitEvent(branch, forked);
    cudaMemsetAsync(device + 1, 0, sizeof(int), branch);
    step<<<1, 1, 0, branch>>>(device + 1, 1, amount);
    step<<<1, 1, 0, trunk>>>(device, 2, 0);
    cudaStreamIsCapturing(branch, &status);
    cudaEventRecord(joined, branch);
    cudaStreamWaitEvent(trunk, joined);
    join<<<1, 1, 0, trunk>>>(device);
    cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, trunk);
    cudaLaunchHostFunc(trunk, count, &calls);
    SHOW(cudaStreamEndCapture(trunk, &graph));
  };
  capture(5);
  size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  std::printf("status %d, %zu nodes, %d calls\n", status, nodes, calls);
  SHOW(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  SHOW(cudaGraphDestroy(graph));
  *pinned = 1;
  for (int turn = 0; turn < 3; ++turn) cudaGraphLaunch(ready, branch);
  cudaStreamSynchronize(branch);
  std::printf("%d after %d calls\n", *pinned, calls);
  capture(1000);
  cudaGraphExecUpdateResultInfo outcome;
  SHOW(cudaGraphExecUpdate(ready, graph, &outcome));
  cudaGraphLaunch(ready, 0);
  cudaDeviceSynchronize();
  std::printf("%d after %d calls\n", *pinned, calls);
  SHOW(cudaGraphExecDestroy(ready));

  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(trunk, &graph));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamSynchronize(trunk));
  SHOW(cudaMemsetAsync(device, 0, sizeof(int), trunk));
  SHOW(cudaStreamEndCapture(trunk, &graph));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  SHOW(cudaMemcpy(pinned, device, sizeof(int), cudaMemcpyDeviceToHost));
  SHOW(cudaStreamEndCapture(trunk, &graph));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaStreamEndCapture(trunk, &graph));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  SHOW(cudaMalloc(&pinned, 4));
  SHOW(cudaStreamEndCapture(trunk, &graph));
  SHOW(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  cudaEventRecord(forked, trunk);
  cudaStreamWaitEvent(branch, forked);
  step<<<1, 1, 0, branch>>>(device, 1, 1);
  SHOW(cudaStreamEndCapture(trunk, &graph));
}
