// Making graphs, by capture or node by node, and launching them.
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

/// A node's handle is its graph's, with its own number from 1 in the low bits.
constexpr int node_bits = 24;

Address node_handle(Address graph, std::size_t index) {
  return (graph << node_bits) + index + 1;
}

std::size_t node_index(Device& device, Address graph, Address node) {
  const std::size_t index = node - node_handle(graph, 0);
  if (index >= graph_in(device.graphs.graphs, graph).size()) {
    refuse(cudaErrorInvalidValue, "A node that it is given is not in that graph.");
  }
  return index;
}

/// An order in which each node comes after those that it waits for.
std::vector<std::size_t> order_of_nodes(const Graph& nodes) {
  std::vector<std::size_t> order;
  std::vector<bool> is_placed(nodes.size());
  while (order.size() < nodes.size()) {
    const std::size_t before = order.size();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (is_placed[i] ||
          !std::ranges::all_of(nodes[i].after, [&](std::size_t other) { return is_placed[other]; }))
        continue;
      is_placed[i] = true;
      order.push_back(i);
    }
    if (order.size() == before)
      refuse(cudaErrorInvalidValue, "The graph's nodes wait for each other in a circle.");
  }
  return order;
}

/// A graph within a graph is one node, which does the inner ones in a row.
Work work_of_inner_graph(const Device& device, const Graph& nodes) {
  return {device.call.site, nullptr,
          [nodes, order = order_of_nodes(nodes)](const Stream& stream, Footprint& footprint) {
            Cost all{CardUnit::Kernels};
            for (const std::size_t i : order)
              all.time_ms += nodes[i].work.run(stream, footprint).time_ms;
            return all;
          }};
}

void begin_node(Device& device, Pointer<Address> handle) {
  const Address stream = device.streams.create_stream(false);
  device.graphs.begin_capture(device.streams.stream(stream), true, device.call.thread);
  device.host.write(handle, stream);
}

void end_node(Device& device, Address stream, int error, Pointer<Address> handle, Address graph,
              Rest after) {
  const Graph captured = device.graphs.end_capture(device.streams.stream(stream));
  device.streams.destroy_stream(stream);
  if (error != cudaSuccess) return;
  Graph& nodes = graph_in(device.graphs.graphs, graph);
  const Work nothing{device.call.site, nullptr, [](const Stream&, Footprint&) { return Cost{}; }};
  GraphNode node{captured.empty() ? nothing : captured[0].work};
  for (const GraphNode& other : nodes) node.branch = std::max(node.branch, other.branch + 1);
  for (; after.bytes.size() >= sizeof(Address); after.bytes.remove_prefix(sizeof(Address))) {
    Address earlier = 0;
    std::memcpy(&earlier, after.bytes.data(), sizeof earlier);
    node.after.push_back(node_index(device, graph, earlier));
  }
  device.host.write(handle, node_handle(graph, nodes.size()));
  nodes.push_back(std::move(node));
}

void add_dependencies(Device& device, Address graph, Address from, Address to,
                      std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto node_in = [&](Address list) {
      return node_index(
          device, graph,
          device.host.read(Pointer<Address>{Host::not_null(list) + i * sizeof(Address)}));
    };
    graph_in(device.graphs.graphs, graph)[node_in(to)].after.push_back(node_in(from));
  }
}

void list_nodes(Device& device, Address graph, Address list, Pointer<std::size_t> count) {
  std::size_t listed = graph_in(device.graphs.graphs, graph).size();
  if (list != 0) listed = std::min(listed, device.host.read(count));
  for (std::size_t i = 0; list != 0 && i < listed; ++i) {
    device.host.write(Pointer<Address>{list + i * sizeof(Address)}, node_handle(graph, i));
  }
  device.host.write(count, listed);
}

void keep_graph(Device& device, Pointer<Address> handle, Graph graph) {
  const Address made = device.streams.new_handle();
  device.host.write(handle, made);
  device.graphs.graphs[made] = std::move(graph);
}

void instantiate_graph(Device& device, Pointer<Address> handle, Address graph) {
  const Graph& nodes = graph_in(device.graphs.graphs, graph);
  const Address made = device.streams.new_handle();
  device.host.write(handle, made);
  device.graphs.ready[made] = {nodes, order_of_nodes(nodes)};
}

void launch_graph(Device& device, Address handle, Address stream_handle) {
  ReadyGraph& graph = graph_in(device.graphs.ready, handle);
  Stream& stream = device.stream(stream_handle);
  if (device.graphs.status_of(stream) != cudaStreamCaptureStatusNone) {
    return device.submit(stream, work_of_inner_graph(device, graph.nodes));
  }
  device.streams.start_work(stream);
  stream.end.wait_for(graph.end);
  std::vector<Moment> ends(graph.nodes.size());
  for (const std::size_t index : graph.order) {
    const GraphNode& node = graph.nodes[index];
    while (graph.branches.size() <= node.branch)
      graph.branches.push_back(device.streams.create_stream(false));
    Stream& branch = device.streams.stream(graph.branches[node.branch]);
    branch.end.wait_for(stream.end);
    for (const std::size_t earlier : node.after) branch.end.wait_for(ends[earlier]);
    device.submit(branch, node.work);
    ends[index] = branch.end;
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
              keep_graph(device, handle, device.graphs.end_capture(device.stream(stream)));
            });
  table.add("cudaStreamIsCapturing", Unlisted,
            [](Device& device, Address stream, Pointer<int> status) {
              device.host.write(status, device.graphs.status_of(device.stream(stream)));
            });
  table.add("cudaGraphCreate", Unlisted,
            [](Device& device, Pointer<Address> handle) { keep_graph(device, handle, {}); });
  table.add("cudaGraphClone", Unlisted, [](Device& device, Pointer<Address> handle, Address graph) {
    keep_graph(device, handle, graph_in(device.graphs.graphs, graph));
  });
  table.add("begin a graph's node", Unlisted, begin_node);
  table.add("end a graph's node", Unlisted, end_node);
  table.add("capture a graph", Unlisted, [](Device& device, Address graph, Address stream) {
    device.submit(device.stream(stream),
                  work_of_inner_graph(device, graph_in(device.graphs.graphs, graph)));
  });
  table.add("cudaGraphAddDependencies", Unlisted, add_dependencies);
  table.add("cudaGraphGetNodes", Unlisted, list_nodes);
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
