#include "runtime/device/streams.hpp"

#include <algorithm>

namespace wg::runtime {

void Moment::wait_for(const Moment& other) {
  if (clock.size() < other.clock.size()) clock.resize(other.clock.size());
  for (std::size_t slot = 0; slot < other.clock.size(); ++slot) {
    clock[slot] = std::max(clock[slot], other.clock[slot]);
  }
  time_ms = std::max(time_ms, other.time_ms);
}

std::string stream_name(int number) {
  return number == 0 ? "the default stream" : "stream " + std::to_string(number);
}

Streams::Streams() {
  streams_[0].end.clock = {0};
}

Address Streams::create_stream(bool is_blocking, int priority) {
  // Clocks stay short because a slot is used again once the host has waited for all its work.
  Stamp start{slot_count_, 0};
  const auto spare = std::ranges::find_if(
      retired_, [&](Stamp last) { return last.tick == 0 || host_.follows(last); });
  if (spare == retired_.end()) {
    ++slot_count_;
  } else {
    start = *spare;
    retired_.erase(spare);
  }
  const Address handle = new_handle();
  Stream& made = streams_[handle] = {++stream_count_, start.slot, is_blocking, priority};
  made.end.clock.resize(start.slot + 1);
  made.end.clock[start.slot] = start.tick;
  return handle;
}

Address Streams::create_event(bool has_timing) {
  const Address handle = new_handle();
  events_[handle] = {has_timing};
  return handle;
}

Stream& Streams::stream(Address handle) {
  const auto found = streams_.find(handle);
  if (found == streams_.end()) {
    refuse(cudaErrorInvalidResourceHandle,
           "The stream was never created, or has been destroyed. Call `cudaStreamCreate` first.");
  }
  return found->second;
}

Event& Streams::event(Address handle) {
  const auto found = events_.find(handle);
  if (found == events_.end()) {
    refuse(cudaErrorInvalidResourceHandle,
           "The event was never created, or has been destroyed. Call `cudaEventCreate` first.");
  }
  return found->second;
}

void Streams::destroy_stream(Address handle) {
  if (handle == 0)
    refuse(cudaErrorInvalidResourceHandle, "The default stream cannot be destroyed.");
  const Stream& ended = stream(handle);
  end_of_destroyed_.wait_for(ended.end);
  retired_.push_back(ended.latest());
  streams_.erase(handle);
}

void Streams::destroy_event(Address handle) {
  event(handle);
  events_.erase(handle);
}

Stream& Streams::own_stream_of(int thread) {
  Address& handle = thread_streams_[thread];
  if (handle == 0) handle = create_stream(true);
  return stream(handle);
}

Stamp Streams::start_work(Stream& stream) {
  stream.end.wait_for(host_);
  if (stream.number == 0) {
    stream.end.wait_for(end_of_blocking_);
  } else if (stream.is_blocking) {
    stream.end.wait_for(default_stream().end);
  }
  ++stream.end.clock[stream.slot];
  return stream.latest();
}

void Streams::finish_work(Stream& stream, const Cost& cost) {
  if (cost.unit != CardUnit::None) {
    double& free_at_ms = unit_free_at_ms_[static_cast<std::size_t>(cost.unit)];
    stream.end.time_ms = std::max(stream.end.time_ms, free_at_ms);
    free_at_ms = stream.end.time_ms + cost.time_ms * cost.share;
  }
  stream.end.time_ms += cost.time_ms;
  stream.ends_with_kernel = cost.unit == CardUnit::Kernels;
  if (stream.is_blocking) end_of_blocking_.wait_for(stream.end);
}

Moment Streams::end_of_all() const {
  Moment end = end_of_destroyed_;
  for (const auto& [handle, stream] : streams_) end.wait_for(stream.end);
  return end;
}

}  // namespace wg::runtime
