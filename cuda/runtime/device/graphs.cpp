#include "runtime/device/graphs.hpp"

namespace wg::runtime {

void Graphs::begin_capture(const Stream& stream, bool is_relaxed, int thread) {
  if (stream.number == 0) {
    refuse(cudaErrorStreamCaptureUnsupported,
           "The default stream cannot be captured. Make a stream with `cudaStreamCreate`.");
  }
  if (streams_.contains(stream.number)) {
    refuse(cudaErrorIllegalState, "This stream is being captured already.");
  }
  streams_[stream.number] = {
      .capture = std::make_shared<Capture>(Capture{.thread = thread, .is_relaxed = is_relaxed}),
      .is_blocking = stream.is_blocking};
}

Graph Graphs::end_capture(const Stream& stream) {
  const auto found = streams_.find(stream.number);
  if (found == streams_.end()) {
    refuse(cudaErrorIllegalState,
           "This stream is not being captured. Call `cudaStreamBeginCapture` first.");
  }
  const Member origin = found->second;
  if (origin.branch != 0) {
    origin.capture->is_spoiled = true;
    refuse(cudaErrorStreamCaptureUnmatched, "A capture must end in the stream where it began.");
  }
  const auto is_in_it = [&](const auto& entry) { return entry.second.capture == origin.capture; };
  std::erase_if(streams_, is_in_it);
  std::erase_if(events_, is_in_it);
  if (origin.capture->is_spoiled) refuse(cudaErrorStreamCaptureInvalidated, "");

  Graph& nodes = origin.capture->nodes;
  std::vector<bool> is_awaited(nodes.size());
  for (const std::size_t node : origin.after) is_awaited[node] = true;
  for (const GraphNode& node : nodes) {
    for (const std::size_t earlier : node.after) is_awaited[earlier] = true;
  }
  if (std::ranges::count(is_awaited, false) > 0) {
    refuse(cudaErrorStreamCaptureUnjoined,
           "Another stream joined the capture, and this one never waits for its work. Record an "
           "event there, and wait for it here with `cudaStreamWaitEvent`.");
  }
  return std::move(nodes);
}

Graphs::Member* Graphs::member_for_work(const Stream& stream) {
  for (auto& [number, member] : streams_) {
    if (stream.number != 0 || !member.is_blocking) continue;
    member.capture->is_spoiled = true;
    refuse(cudaErrorStreamCaptureImplicit,
           "It uses the default stream while another stream is being captured. Use the call's "
           "`Async` form with that stream, or move it out of the capture.");
  }
  const auto found = streams_.find(stream.number);
  if (found == streams_.end()) return nullptr;
  if (found->second.capture->is_spoiled) refuse(cudaErrorStreamCaptureInvalidated, "");
  return &found->second;
}

bool Graphs::capture_work(const Stream& stream, const Work& work) {
  Member* member = member_for_work(stream);
  if (member == nullptr) return false;
  Graph& nodes = member->capture->nodes;
  nodes.push_back({work, member->branch, member->after});
  member->after = {nodes.size() - 1};
  return true;
}

bool Graphs::capture_record(const Stream& stream, Address event) {
  const Member* member = member_for_work(stream);
  events_.erase(event);
  if (member != nullptr) events_[event] = *member;
  return member != nullptr;
}

bool Graphs::capture_wait(const Stream& stream, Address event) {
  Member* member = member_for_work(stream);
  const auto recorded = events_.find(event);
  if (recorded == events_.end()) return member != nullptr;
  const std::shared_ptr<Capture>& capture = recorded->second.capture;
  if (member == nullptr) {
    member =
        &(streams_[stream.number] = {capture, {}, capture->branch_count++, stream.is_blocking});
  } else if (member->capture != capture) {
    refuse(cudaErrorStreamCaptureMerge, "The event belongs to another capture.");
  }
  std::ranges::copy(recorded->second.after, std::back_inserter(member->after));
  return true;
}

int Graphs::status_of(const Stream& stream) const {
  const auto found = streams_.find(stream.number);
  if (found == streams_.end()) return cudaStreamCaptureStatusNone;
  return found->second.capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
}

void Graphs::forbid_waiting(const Stream* stream) {
  for (auto& [number, member] : streams_) {
    if (stream != nullptr && stream->number != number) continue;
    member.capture->is_spoiled = true;
    refuse(
        cudaErrorStreamCaptureUnsupported,
        "Captured work has not run yet, so nothing can wait for it. Wait after `cudaGraphLaunch`.");
  }
}

void Graphs::forbid_unsafe_call(int thread) {
  for (auto& [number, member] : streams_) {
    if (member.capture->is_relaxed || member.capture->thread != thread) continue;
    member.capture->is_spoiled = true;
    refuse(cudaErrorStreamCaptureUnsupported,
           "It cannot be called while a stream is being captured. Move it before "
           "`cudaStreamBeginCapture`.");
  }
}

}  // namespace wg::runtime
