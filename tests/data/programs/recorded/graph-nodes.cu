// A graph that is built node by node, with a dependency that is added late and a graph inside it.
#include <cstdio>

__global__ void step(int* value, int factor, int amount) { *value = *value * factor + amount; }
void CUDART_CB report(void* value) { std::printf("%d\n", *(int*)value); }

int main() {
  int *pinned, *device, factor = 0, amount = 0;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMalloc(&device, sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph, inner;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  step<<<1, 1, 0, stream>>>(device, 10, 1);
  step<<<1, 1, 0, stream>>>(device, 10, 2);
  cudaStreamEndCapture(stream, &inner);

  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t first, clear, child, empty, copy, show;
  void* arguments[] = {&device, &factor, &amount};
  const cudaKernelNodeParams launch{(void*)step, 1, 1, 0, arguments, nullptr};
  factor = 3, amount = 7;
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, &launch);
  amount = 1000;  // the node has its own copy
  const cudaMemsetParams zeros{device, 0, 0, sizeof(int), 1, 1};
  cudaGraphAddMemsetNode(&clear, graph, nullptr, 0, &zeros);
#if CUDART_VERSION >= 13000
  cudaGraphAddDependencies(graph, &clear, &first, nullptr, 1);
#else
  cudaGraphAddDependencies(graph, &clear, &first, 1);
#endif
  cudaGraphAddChildGraphNode(&child, graph, &first, 1, inner);
  cudaGraphAddEmptyNode(&empty, graph, &child, 1);
  cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, pinned, device, sizeof(int), cudaMemcpyDeviceToHost);
  const cudaHostNodeParams call{report, pinned};
  cudaGraphAddHostNode(&show, graph, &copy, 1, &call);
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
  std::printf("%zu nodes, %s\n", count, cudaGetErrorName(cudaGetLastError()));
}
