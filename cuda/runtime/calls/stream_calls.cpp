// Streams, events and host functions.
#include "runtime/device/call_table.hpp"

namespace wg::runtime {
namespace {

// An H100's. A lower number is a higher priority.
constexpr int least_priority = 0;
constexpr int greatest_priority = -5;
/// The time between two events with nothing between them, on an H100.
constexpr double event_ms = 0.001;

void create_stream(Device& device, Pointer<Address> handle, unsigned flags, int priority) {
  if (flags > cudaStreamNonBlocking)
    refuse(cudaErrorInvalidValue, "Its flags must be 0 or `cudaStreamNonBlocking`.");
  Host::not_null(handle.address);
  device.host.write(handle,
                    device.streams.create_stream(
                        flags == 0, std::clamp(priority, greatest_priority, least_priority)));
}

void create_event(Device& device, Pointer<Address> handle, unsigned flags) {
  if (flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) {
    refuse(cudaErrorInvalidValue, "Its flags are none of an event's.");
  }
  Host::not_null(handle.address);
  device.host.write(handle, device.streams.create_event((flags & cudaEventDisableTiming) == 0));
}

void record_event(Device& device, Address handle, Address stream_handle) {
  Event& event = device.streams.event(handle);
  Stream& stream = device.stream(stream_handle);
  if (device.graphs.capture_record(stream, handle)) return;
  device.streams.start_work(stream);
  device.streams.finish_work(stream, {CardUnit::None, event_ms});
  event.moment = stream.end;
}

void wait_in_stream(Device& device, Address stream_handle, Address handle) {
  Stream& stream = device.stream(stream_handle);
  const Event& event = device.streams.event(handle);
  if (device.graphs.capture_wait(stream, handle) || !event.moment) return;
  device.streams.start_work(stream);
  stream.end.wait_for(*event.moment);
  device.streams.finish_work(stream, {});
}

// All work is done by now, so a query always succeeds, and then it is as good as a wait.
void wait_for_stream(Device& device, Address handle) {
  Stream& stream = device.stream(handle);
  device.graphs.forbid_waiting(&stream);
  // Waiting for the default stream includes the streams that it waits for.
  if (stream.number == 0) device.streams.start_work(stream);
  device.wait_for(stream.end);
}

void wait_for_event(Device& device, Address handle) {
  const Event& event = device.streams.event(handle);
  if (event.moment) device.wait_for(*event.moment);
}

void elapsed_time(Device& device, Pointer<float> time_ms, Address start_handle,
                  Address stop_handle) {
  Host::not_null(time_ms.address);
  const Event& start = device.streams.event(start_handle);
  const Event& stop = device.streams.event(stop_handle);
  if (!start.moment || !stop.moment) {
    refuse(cudaErrorInvalidResourceHandle,
           "One of its events has not been recorded. Call `cudaEventRecord` for both.");
  }
  if (!start.has_timing || !stop.has_timing) {
    refuse(cudaErrorInvalidResourceHandle,
           "One of its events was made with `cudaEventDisableTiming`.");
  }
  const std::optional<Submitted>& launch = device.latest_launch;
  if (launch && stop.moment->follows(launch->stamp) &&
      !device.streams.host().follows(launch->stamp)) {
    device.report.add_advice(finding_at(
        FindingKind::Unsynchronized, *device.call.site,
        "`cudaEventElapsedTime` is called before anything has waited for its second event. On a "
        "card "
        "it may return cudaErrorNotReady and no time. Call `cudaEventSynchronize` first."));
  }
  device.run.read_event_times = true;
  device.host.write(time_ms, static_cast<float>(stop.moment->time_ms - start.moment->time_ms));
}

void submit_host_function(Device& device, Address handle, Address function, Address data,
                          bool takes_stream) {
  if (function == 0) refuse(cudaErrorInvalidValue, "Its function is a null pointer.");
  const std::optional<Address> stream_argument =
      takes_stream ? std::optional(handle) : std::nullopt;
  device.submit(device.stream(handle),
                {device.call.site, nullptr, [=, &device](const Stream& stream, Footprint&) {
                   // The function may tell the other host threads that the stream's work is done,
                   // as by setting a flag. That cannot be seen from here, so the host counts as
                   // having waited.
                   device.streams.host().wait_for({stream.end.clock});
                   device.uses.retire(device.streams.host());
                   device.guards.update_all();
                   device.host.run_function(function, data, stream_argument);
                   return Cost{};
                 }});
}

}  // namespace

void add_stream_calls(CallTable& table) {
  using enum CallKind;
  table.add("cudaStreamCreateWithPriority", Unlisted, create_stream);
  table.add("cudaStreamCreateWithFlags", Unlisted,
            [](Device& device, Pointer<Address> handle, unsigned flags) {
              create_stream(device, handle, flags, 0);
            });
  table.add("cudaStreamCreate", Unlisted,
            [](Device& device, Pointer<Address> handle) { create_stream(device, handle, 0, 0); });
  table.add("cudaStreamDestroy", Unlisted,
            [](Device& device, Address handle) { device.streams.destroy_stream(handle); });
  table.add("cudaDeviceGetStreamPriorityRange", Unlisted,
            [](Device& device, Pointer<int> least, Pointer<int> greatest) {
              if (least.address != 0) device.host.write(least, least_priority);
              if (greatest.address != 0) device.host.write(greatest, greatest_priority);
            });
  table.add("cudaStreamGetPriority", Unlisted,
            [](Device& device, Address handle, Pointer<int> priority) {
              device.host.write(priority, device.stream(handle).priority);
            });
  table.add(
      "cudaStreamGetFlags", Unlisted, [](Device& device, Address handle, Pointer<unsigned> flags) {
        device.host.write(
            flags, device.stream(handle).is_blocking ? cudaStreamDefault : cudaStreamNonBlocking);
      });
  // Each attribute is a hint about speed, such as which data to keep in L2.
  table.add("cudaStreamSetAttribute", Unlisted,
            [](Device& device, Address handle) { device.stream(handle); });
  table.add("cudaStreamSynchronize", Listed, wait_for_stream);
  table.add("cudaStreamQuery", Listed, wait_for_stream);
  table.add("cudaStreamWaitEvent", Listed, wait_in_stream);
  table.add("cudaLaunchHostFunc", Listed,
            [](Device& device, Address stream, Address function, Address data) {
              submit_host_function(device, stream, function, data, false);
            });
  table.add("cudaStreamAddCallback", Listed,
            [](Device& device, Address stream, Address function, Address data) {
              submit_host_function(device, stream, function, data, true);
            });

  table.add("cudaEventCreateWithFlags", Unlisted, create_event);
  table.add("cudaEventCreate", Unlisted,
            [](Device& device, Pointer<Address> handle) { create_event(device, handle, 0); });
  table.add("cudaEventDestroy", Unlisted,
            [](Device& device, Address handle) { device.streams.destroy_event(handle); });
  table.add("cudaEventRecord", Unlisted, record_event);
  table.add("cudaEventRecordWithFlags", Unlisted, record_event);
  table.add("cudaEventSynchronize", Listed, wait_for_event);
  table.add("cudaEventQuery", Listed, wait_for_event);
  table.add("cudaEventElapsedTime", Unlisted, elapsed_time);
}

}  // namespace wg::runtime
