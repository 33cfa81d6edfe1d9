// Capturing streams into graphs, and launching those.
#include "runtime/device/call_table.hpp"

namespace wg::runtime {
namespace {

template <class Value>
Value& graph_in(std::map<Address, Value>& all, Address handle) {
  const auto found = all.find(handle);
  if (found == all.end())
    refuse(cudaErrorInvalidValue, "Its graph was never made, or has been destroyed.");
  return found->second;
}

void instantiate_graph(Device& device, Pointer<Address> handle, Address graph) {
  const Graph& nodes = graph_in(device.graphs.graphs, graph);
  const Address made = device.streams.new_handle();
  device.host.write(handle, made);
  device.graphs.ready[made].nodes = nodes;
}

void launch_graph(Device& device, Address handle, Address stream_handle) {
  ReadyGraph& graph = graph_in(device.graphs.ready, handle);
  Stream& stream = device.stream(stream_handle);
  if (device.graphs.status_of(stream) != cudaStreamCaptureStatusNone) {
    refuse_as_unsupported("The emulator cannot capture one graph's launch into another graph.");
  }
  device.streams.start_work(stream);
  stream.end.wait_for(graph.end);
  std::vector<Moment> ends;
  ends.reserve(graph.nodes.size());
  for (const GraphNode& node : graph.nodes) {
    while (graph.branches.size() <= node.branch)
      graph.branches.push_back(device.streams.create_stream(false));
    Stream& branch = device.streams.stream(graph.branches[node.branch]);
    branch.end.wait_for(stream.end);
    for (const std::size_t earlier : node.after) branch.end.wait_for(ends[earlier]);
    device.submit(branch, node.work);
    ends.push_back(branch.end);
  }
  for (const Moment& end : ends) stream.end.wait_for(end);
  device.streams.finish_work(stream, {});
  graph.end = stream.end;
}

void update_graph(Device& device, Address handle, Address newer,
                  Pointer<cudaGraphExecUpdateResultInfo> outcome) {
  Graph& nodes = graph_in(device.graphs.ready, handle).nodes;
  const Graph& others = graph_in(device.graphs.graphs, newer);
  const bool fits =
      std::ranges::equal(nodes, others, [](const GraphNode& one, const GraphNode& other) {
        return one.after == other.after &&
               (one.work.kernel == nullptr) == (other.work.kernel == nullptr);
      });
  device.host.write(outcome,
                    {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged});
  // Programs try this first, and instantiate the graph anew if it fails, so failing is no fault.
  if (!fits) refuse(cudaErrorGraphExecUpdateFailure, "");
  nodes = others;
}

}  // namespace

void add_graph_calls(CallTable& table) {
  using enum CallKind;
  table.add("cudaStreamBeginCapture", Unlisted, [](Device& device, Address stream, int mode) {
    device.graphs.begin_capture(device.stream(stream), mode == cudaStreamCaptureModeRelaxed,
                                device.call.thread);
  });
  table.add("cudaStreamEndCapture", Unlisted,
            [](Device& device, Address stream, Pointer<Address> handle) {
              device.host.write(handle, 0);
              Graph graph = device.graphs.end_capture(device.stream(stream));
              const Address made = device.streams.new_handle();
              device.graphs.graphs[made] = std::move(graph);
              device.host.write(handle, made);
            });
  table.add("cudaStreamIsCapturing", Unlisted,
            [](Device& device, Address stream, Pointer<int> status) {
              device.host.write(status, device.graphs.status_of(device.stream(stream)));
            });
  table.add(
      "cudaGraphGetNodes", Unlisted,
      [](Device& device, Address graph, Address nodes, Pointer<std::size_t> count) {
        if (nodes != 0)
          refuse_as_unsupported("The emulator can count a graph's nodes, but cannot list them.");
        device.host.write(count, graph_in(device.graphs.graphs, graph).size());
      });
  table.add("cudaGraphInstantiate", Unlisted, instantiate_graph);
  table.add("cudaGraphInstantiateWithFlags", Unlisted, instantiate_graph);
  table.add("cudaGraphExecUpdate", Unlisted, update_graph);
  table.add("cudaGraphUpload", Unlisted,
            [](Device& device, Address handle) { graph_in(device.graphs.ready, handle); });
  table.add("cudaGraphLaunch", Listed, launch_graph);
  table.add("cudaGraphDestroy", Unlisted, [](Device& device, Address handle) {
    graph_in(device.graphs.graphs, handle);
    device.graphs.graphs.erase(handle);
  });
  table.add("cudaGraphExecDestroy", Unlisted, [](Device& device, Address handle) {
    for (const Address branch : graph_in(device.graphs.ready, handle).branches)
      device.streams.destroy_stream(branch);
    device.graphs.ready.erase(handle);
  });
}

}  // namespace wg::runtime
