#include "runtime/device/device.hpp"

#include <utility>

#include "platform/system.hpp"
#include "runtime/device/card_properties.hpp"
#include "runtime/run_watcher.hpp"

namespace wg::runtime {
namespace {

/// The handles that `cudaStreamLegacy` and `cudaStreamPerThread` stand for.
constexpr Address legacy_stream = 1;
constexpr Address per_thread_stream = 2;

/// A card's buffer for `printf` is smaller, and it too drops the oldest text.
constexpr std::size_t most_unshown_bytes = std::size_t{64} << 20;

std::int64_t room_for_allocations(const RunRequest& request) {
  // The check needs several times the memory that a kernel uses.
  return static_cast<std::int64_t>(usable_memory_bytes()) / (request.confined_to ? 4 : 2);
}

}  // namespace

Device::Device(const RunRequest& request, Link& link, ProgramRun& run, std::stop_source stop)
    : request(request),
      card(request.card),
      run(run),
      stop(std::move(stop)),
      host(link),
      report(run),
      allocations(host, memory_bytes_of(card), room_for_allocations(request)),
      history(request, run.history, allocations, report),
      uses(report),
      guards(host, uses),
      unread_(report) {
  allocations.add_sources(request.sources);
  run.names = names;
}

Stream& Device::stream(Address handle) {
  if (handle == 0 && call.has_per_thread_default) handle = per_thread_stream;
  Stream& found = handle == per_thread_stream
                      ? streams.own_stream_of(call.thread)
                      : streams.stream(handle == legacy_stream ? 0 : handle);
  call.stream = found.number;
  return found;
}

void Device::submit(Stream& stream, const Work& work) {
  if (graphs.capture_work(stream, work) || has_crashed()) return;
  const Stamp stamp = streams.start_work(stream);
  Footprint footprint;
  const Cost cost = work.run(stream, footprint);
  if (request.checks)
    note_uses({work.site, work.kernel, stream.number}, stamp, stream.end, footprint);
  streams.finish_work(stream, cost);
  history.end_work(*work.site, work.kernel, stream, cost);
  if (work.kernel != nullptr && request.watcher != nullptr)
    request.watcher->after_kernel(footprint);
  if (work.kernel != nullptr) latest_launch = {work.site, work.kernel, stamp};
}

void Device::note_uses(const WorkLabel& label, Stamp stamp, const Moment& start,
                       const Footprint& footprint) {
  unread_.add(label, footprint);
  for (const Touch& touch : footprint) uses.add(label, stamp, start, touch);
  const Allocation* previous = nullptr;
  for (const Touch& touch : footprint) {
    if (std::exchange(previous, touch.allocation) == touch.allocation) continue;
    if (!is_shared_with_host(*touch.allocation)) continue;
    if (const auto* record = allocations.record_of(*touch.allocation)) guards.update(*record);
  }
}

void Device::wait_for(const Moment& moment) {
  ++wait_count;
  streams.host().wait_for(moment);
  uses.retire(streams.host());
  guards.update_all();
  // A card shows all that has been printed by then, whichever stream the host waits for.
  for (const auto& [launch, text] : printed_) host.print(text);
  printed_.clear();
  printed_bytes_ = 0;
  if (!has_crashed()) return;
  host.print(std::exchange(crash_message_, ""), Order::PrintError);
  sticky_error_ = crash_error_;
  refuse(sticky_error_, "");
}

void Device::wait_for_all() {
  graphs.forbid_waiting(nullptr);
  wait_for(streams.end_of_all());
}

void Device::free(Allocation& allocation) {
  if (request.checks) {
    unread_.note_freed(allocation, *call.site);
    if (is_shared_with_host(allocation)) guards.close_freed(allocation);
  }
  history.note_free(allocation, *call.site);
  uses.forget(allocation);
  allocations.free(allocation, *call.site);
}

void Device::print_later(const Stream& stream, const Work& launch, std::string text) {
  if (text.empty()) return;
  printed_bytes_ += text.size();
  printed_.emplace_back(Submitted{launch.site, launch.kernel, stream.latest()}, std::move(text));
  for (; printed_bytes_ > most_unshown_bytes && printed_.size() > 1; printed_.pop_front()) {
    printed_bytes_ -= printed_.front().second.size();
  }
}

const Submitted* Device::unshown_output() const {
  return printed_.empty() ? nullptr : &printed_.front().first;
}

void Device::crash(int error, std::string message_of_card) {
  crash_error_ = error;
  crash_message_ = std::move(message_of_card);
}

}  // namespace wg::runtime
