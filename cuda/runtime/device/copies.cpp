#include "runtime/device/copies.hpp"

#include <fmt/core.h>

#include <cstring>

#include "core/text.hpp"
#include "model/card_memory.hpp"

namespace wg::runtime {
namespace {

/// No copy is longer, which also keeps the sums below from overflowing.
constexpr std::uint64_t longest_copy_bytes = std::uint64_t{1} << 46;

/// From the first byte to the last.
std::uint64_t span_of(const CopyEnd& end, const CopyShape& shape) {
  const auto times = [](std::uint64_t count, std::uint64_t pitch) {
    return pitch != 0 && count > longest_copy_bytes / pitch ? longest_copy_bytes : count * pitch;
  };
  return times(shape.slices - 1, end.slice_pitch) + times(shape.rows - 1, end.row_pitch) +
         std::min(shape.row_bytes, longest_copy_bytes);
}

bool has_overlapping_rows(const CopyEnd& end, const CopyShape& shape) {
  return (shape.rows > 1 && end.row_pitch < shape.row_bytes) ||
         (shape.slices > 1 && end.slice_pitch < span_of(end, {shape.row_bytes, shape.rows}));
}

/// Calls `visit` with the offset of each row's start in `one` and in `other`.
template <class Visit>
void for_each_row(const CopyEnd& one, const CopyEnd& other, const CopyShape& shape, Visit visit) {
  for (std::uint64_t slice = 0; slice < shape.slices; ++slice) {
    for (std::uint64_t row = 0; row < shape.rows; ++row) {
      visit(static_cast<std::int64_t>(slice * one.slice_pitch + row * one.row_pitch),
            static_cast<std::int64_t>(slice * other.slice_pitch + row * other.row_pitch));
    }
  }
}

void add_touch(Footprint& footprint, const Location& place, const CopyEnd& end,
               const CopyShape& shape, AccessKind kind) {
  if (place.allocation == nullptr) return;
  Touch& touch = footprint.emplace_back(Touch{place.allocation, kind});
  for_each_row(end, end, shape, [&](std::int64_t start, std::int64_t) {
    const auto begin = static_cast<std::uint32_t>(place.offset + start);
    append(touch.ranges, {begin, begin + static_cast<std::uint32_t>(shape.row_bytes)});
  });
}

/// CUDA goes by the pointers where it knows them. It only needs `kind` for ordinary host memory.
void check_direction(const Location& to, const Location& from, int kind) {
  constexpr const char* names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                   "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
  if (kind == cudaMemcpyDefault) return;
  const bool needs_to = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool needs_from = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool lacks_to = needs_to && to.allocation == nullptr;
  if (!lacks_to && !(needs_from && from.allocation == nullptr)) return;
  const Location& other = lacks_to ? from : to;
  refuse(
      cudaErrorInvalidValue,
      fmt::format("It says `{}`, but its {} is not device memory. {}", names[kind],
                  lacks_to ? "destination" : "source",
                  is_on_device(other.allocation)
                      ? "The destination is the first argument: check the order and the direction."
                      : "Pass the pointer that `cudaMalloc` set, with no `&` before it."));
}

Cost cost_of_copy(const Card& card, const Location& to, const Location& from, double bytes) {
  if (is_on_device(to.allocation) == is_on_device(from.allocation)) {
    if (!is_on_device(to.allocation)) return {CardUnit::None, host_copy_ms(bytes)};
    return {CardUnit::Kernels, device_copy_ms(card, bytes)};
  }
  const bool is_pinned = to.allocation != nullptr && from.allocation != nullptr;
  return {is_on_device(to.allocation) ? CardUnit::Upload : CardUnit::Download,
          bus_copy_ms(card, bytes, is_pinned)};
}

void move_row(Host& host, const Location& to, std::int64_t to_start, const Location& from,
              std::int64_t from_start, std::int64_t count) {
  if (!to.is_in_program() && !from.is_in_program()) {
    std::memmove(to.bytes(to_start, count).data(), from.bytes(from_start, count).data(), count);
    to.allocation->copy_written(to.offset + to_start, *from.allocation, from.offset + from_start,
                                count);
  } else if (!to.is_in_program()) {
    host.read_bytes(from.address + from_start, to.bytes(to_start, count));
    to.allocation->mark_written(to.offset + to_start, count);
  } else if (!from.is_in_program()) {
    host.write_bytes(to.address + to_start, from.bytes(from_start, count));
  } else {
    std::vector<std::byte> passing(std::min<std::int64_t>(count, 1 << 20));
    for (std::int64_t done = 0; done < count; done += std::ssize(passing)) {
      passing.resize(std::min(std::ssize(passing), count - done));
      host.read_bytes(from.address + from_start + done, passing);
      host.write_bytes(to.address + to_start + done, passing);
    }
  }
}

void advise_on_unwritten(Device& device, const CallSite& site, const Location& from,
                         std::uint64_t span) {
  const Allocation* source = from.allocation;
  if (source == nullptr || !source->is_unwritten(from.offset, static_cast<std::int64_t>(span)))
    return;
  Finding finding = finding_at(
      FindingKind::Uninitialised, site,
      fmt::format("`{}` copies from {}, but nothing has written those bytes. Check that a kernel "
                  "or a copy fills them first.",
                  site.call, name_in_message(*source)));
  finding.buffer = source->region.name;
  device.report.add_advice(std::move(finding));
}

}  // namespace

void copy_memory(Device& device, CopyEnd to, CopyEnd from, CopyShape shape, int kind,
                 std::optional<Address> stream_handle) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) {
    refuse(cudaErrorInvalidMemcpyDirection, "Its last argument is no `cudaMemcpyKind`.");
  }
  Stream& stream = device.stream(stream_handle.value_or(0));
  if (shape.is_empty()) return;
  if (has_overlapping_rows(to, shape) || has_overlapping_rows(from, shape)) {
    refuse(cudaErrorInvalidPitchValue,
           "A pitch is less than the width. Both are counted in bytes.");
  }
  // A graph does this again at each launch, since the memory may have been freed by then.
  const auto locate_ends = [&device, to, from, shape] {
    const Location target =
        device.allocations.locate(to.address, span_of(to, shape), "destination");
    return std::pair(target,
                     device.allocations.locate(from.address, span_of(from, shape), "source"));
  };
  const auto [target, source] = locate_ends();
  check_direction(target, source, kind);

  const CallSite* site = device.call.site;
  device.submit(
      stream,
      {site, nullptr, [=, &device](const Stream&, Footprint& footprint) {
         const auto [into, out_of] = locate_ends();
         if (device.request.checks && !is_on_device(into.allocation)) {
           advise_on_unwritten(device, *site, out_of, span_of(from, shape));
         }
         for_each_row(
             to, from, shape,
             [&, into = into, out_of = out_of](std::int64_t to_start, std::int64_t from_start) {
               move_row(device.host, into, to_start, out_of, from_start,
                        static_cast<std::int64_t>(shape.row_bytes));
             });
         add_touch(footprint, out_of, from, shape, AccessKind::Load);
         add_touch(footprint, into, to, shape, AccessKind::Store);
         const auto bytes = static_cast<std::int64_t>(shape.row_bytes * shape.rows * shape.slices);
         device.history.note_copy(*site, into, out_of, bytes);
         const Cost cost = cost_of_copy(device.card, into, out_of, static_cast<double>(bytes));
         if (cost.unit == CardUnit::Upload || cost.unit == CardUnit::Download) {
           device.run.copied_bytes += bytes;
           device.run.copy_ms += cost.time_ms;
         }
         return cost;
       }});

  const auto is_device_only = [](const Location& place) {
    return is_on_device(place.allocation) && !is_shared_with_host(*place.allocation);
  };
  // Even an `Async` copy returns only once it has filled ordinary host memory.
  const bool waits =
      stream_handle ? target.allocation == nullptr ||
                          (!is_on_device(target.allocation) && !is_on_device(source.allocation))
                    : !is_device_only(target) || !is_device_only(source);
  if (waits && device.graphs.status_of(stream) == cudaStreamCaptureStatusNone)
    device.wait_for(stream.end);
}

void set_memory(Device& device, CopyEnd to, int value, CopyShape shape,
                std::optional<Address> stream_handle) {
  Stream& stream = device.stream(stream_handle.value_or(0));
  if (shape.is_empty()) return;
  if (has_overlapping_rows(to, shape)) {
    refuse(cudaErrorInvalidValue, "The pitch is less than the width. Both are counted in bytes.");
  }
  const auto locate_target = [&device, to, shape] {
    const Location target =
        device.allocations.locate(to.address, span_of(to, shape), "destination");
    if (target.allocation == nullptr) {
      refuse(cudaErrorInvalidValue,
             "Its destination is not device memory. Pass the pointer that `cudaMalloc` set, with "
             "no `&` before it, or use `memset` for host memory.");
    }
    return target;
  };
  const Location target = locate_target();
  device.submit(stream,
                {device.call.site, nullptr, [=, &device](const Stream&, Footprint& footprint) {
                   const Location into = locate_target();
                   const auto count = static_cast<std::int64_t>(shape.row_bytes);
                   for_each_row(to, to, shape, [&](std::int64_t start, std::int64_t) {
                     std::memset(into.bytes(start, count).data(), value, count);
                     into.allocation->mark_written(into.offset + start, count);
                     if (into.is_in_program())
                       device.host.write_bytes(into.address + start, into.bytes(start, count));
                   });
                   add_touch(footprint, into, to, shape, AccessKind::Store);
                   const auto bytes =
                       static_cast<double>(shape.row_bytes * shape.rows * shape.slices);
                   device.history.note_fill(into, static_cast<std::int64_t>(bytes));
                   return Cost{CardUnit::Kernels, device_fill_ms(device.card, bytes)};
                 }});
  if (!stream_handle && (is_shared_with_host(*target.allocation) || target.is_in_program())) {
    device.wait_for(stream.end);
  }
}

}  // namespace wg::runtime
