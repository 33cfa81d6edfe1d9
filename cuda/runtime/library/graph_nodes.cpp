// Graphs that are built node by node. A node is the capture of one ordinary call.
#include "runtime/library/forward.hpp"

namespace wg::runtime {
namespace {

/// `give_work` makes that call in the stream that it is given.
template <class GiveWork>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                     std::size_t count, GiveWork give_work) {
  cudaStream_t stream = nullptr;
  cudaError_t error = forward({"begin a graph's node", packed(&stream)});
  if (error != cudaSuccess) return error;
  error = give_work(stream);
  OutgoingCall end{"end a graph's node", packed(stream, error, node, graph)};
  end.arguments.append(reinterpret_cast<const char*>(after), count * sizeof(cudaGraphNode_t));
  const cudaError_t ending = forward(end);
  return error != cudaSuccess ? error : ending;
}

}  // namespace
}  // namespace wg::runtime

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaKernelNodeParams* how) {
  return wg::runtime::add_node(node, graph, after, count, [how](cudaStream_t stream) {
    return cudaLaunchKernel(how->func, how->gridDim, how->blockDim, how->kernelParams,
                            how->sharedMemBytes, stream);
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaMemcpy3DParms* box) {
  return wg::runtime::add_node(node, graph, after, count, [box](cudaStream_t stream) {
    return cudaMemcpy3DAsync(box, stream);
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, std::size_t count, void* to,
                                     const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return wg::runtime::add_node(node, graph, after, count, [=](cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaMemsetParams* how) {
  const unsigned byte = how->value & 0xffU;
  if (how->elementSize > 1 && how->value != byte * (how->elementSize == 2 ? 0x101U : 0x1010101U)) {
    return wg::runtime::forward({"cudaGraphAddMemsetNode, with a value whose bytes differ"});
  }
  return wg::runtime::add_node(node, graph, after, count, [=](cudaStream_t stream) {
    return cudaMemset2DAsync(how->dst, how->pitch, static_cast<int>(byte),
                             how->width * how->elementSize, how->height, stream);
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, std::size_t count,
                                 const cudaHostNodeParams* how) {
  return wg::runtime::add_node(node, graph, after, count, [how](cudaStream_t stream) {
    return cudaLaunchHostFunc(stream, how->fn, how->userData);
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, std::size_t count) {
  return wg::runtime::add_node(node, graph, after, count, [](cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, std::size_t count,
                                       cudaGraph_t child) {
  return wg::runtime::add_node(node, graph, after, count, [child](cudaStream_t stream) {
    return wg::runtime::forward({"capture a graph", wg::runtime::packed(child, stream)});
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* /*edges*/,
                                     std::size_t count) {
#else
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, std::size_t count) {
#endif
  return wg::runtime::forward(
      {"cudaGraphAddDependencies", wg::runtime::packed(graph, from, to, count)});
}
}
// NOLINTEND(readability-identifier-naming)
