// Work that is captured from streams, to be launched later as a whole.
#pragma once

#include <functional>
#include <memory>

#include "runtime/device/pending_uses.hpp"

namespace wg::runtime {

/// A launch, a copy, a memset or a host function.
struct Work {
  const CallSite* site = nullptr;
  const std::string* kernel = nullptr;  ///< for a launch
  /// Does it, and lists the memory that it used. It may run many times, and may refuse.
  std::function<Cost(const Stream&, Footprint&)> run;
};

struct GraphNode {
  Work work;
  std::size_t branch = 0;          ///< which of the capturing streams it was given to
  std::vector<std::size_t> after;  ///< the nodes that it waits for
};

using Graph = std::vector<GraphNode>;

/// A graph that is ready to launch, with a stream for each branch.
struct ReadyGraph {
  Graph nodes;
  std::vector<std::size_t> order;  ///< in which the nodes can run
  std::vector<Address> branches;
  Moment end;  ///< of its latest launch, which the next one waits for
};

class Graphs {
 public:
  // These refuse the call where CUDA does.
  void begin_capture(const Stream& stream, bool is_relaxed, int thread);
  Graph end_capture(const Stream& stream);

  /// Each of these three returns false, and does nothing, unless a capture takes the call.
  bool capture_work(const Stream& stream, const Work& work);
  bool capture_record(const Stream& stream, Address event);
  bool capture_wait(const Stream& stream, Address event);

  /// As a `cudaStreamCaptureStatus`.
  int status_of(const Stream& stream) const;
  /// Spoils the capture and refuses the call, if this stream is being captured. Null is any stream.
  void forbid_waiting(const Stream* stream);
  /// Likewise for a call such as `cudaMalloc`, if this thread has begun a capture.
  void forbid_unsafe_call(int thread);

  std::map<Address, Graph> graphs;
  std::map<Address, ReadyGraph> ready;

 private:
  struct Capture {
    Graph nodes;
    std::size_t branch_count = 1;
    int thread = 0;
    bool is_relaxed = false;
    bool is_spoiled = false;
  };
  /// A stream or an event in a capture, and the nodes that come just before it.
  struct Member {
    std::shared_ptr<Capture> capture;
    std::vector<std::size_t> after;
    std::size_t branch = 0;
    bool is_blocking = false;
  };

  /// Null where the stream is not being captured.
  Member* member_for_work(const Stream& stream);

  std::map<int, Member> streams_;  ///< by number
  std::map<Address, Member> events_;
};

}  // namespace wg::runtime
