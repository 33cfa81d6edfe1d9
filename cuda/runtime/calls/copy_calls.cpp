// Copies and memsets, and variables on the device by name.
#include <fmt/core.h>

#include "runtime/device/arrays.hpp"
#include "runtime/device/call_table.hpp"
#include "runtime/device/copies.hpp"

namespace wg::runtime {
namespace {

using ByteCount = std::uint64_t;

Allocation& variable_named_by(Device& device, Address symbol) {
  const auto found = device.kernels.variables.find(symbol);
  if (found == device.kernels.variables.end()) {
    refuse(cudaErrorInvalidSymbol,
           "Its symbol is no `__constant__` or `__device__` variable. Pass the variable itself, "
           "with no `&` before it and no quotes around it.");
  }
  return *found->second;
}

/// `usual_kind` is the direction that has the host at the copy's other end.
Address place_in_variable(Device& device, Address symbol, ByteCount offset, int kind,
                          int usual_kind) {
  const Allocation& variable = variable_named_by(device, symbol);
  if (kind != usual_kind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    refuse(cudaErrorInvalidMemcpyDirection,
           "Its direction does not fit the call. Leave that argument out.");
  }
  if (offset > static_cast<ByteCount>(variable.region.bytes)) {
    refuse(cudaErrorInvalidValue,
           fmt::format("Its offset is past the end of {}. It is counted in bytes.",
                       name_in_message(variable)),
           FindingKind::OutOfBounds);
  }
  return variable.address + offset;
}

CopyEnd end_in_volume(const cudaPitchedPtr& volume, const cudaPos& corner) {
  const ByteCount slice_pitch = volume.pitch * volume.ysize;
  return {std::bit_cast<Address>(volume.ptr) + corner.z * slice_pitch + corner.y * volume.pitch +
              corner.x,
          volume.pitch, slice_pitch};
}

void copy_3d(Device& device, Pointer<cudaMemcpy3DParms> parameters, Rest rest) {
  const cudaMemcpy3DParms box = device.host.read(parameters);
  if (box.srcArray != nullptr || box.dstArray != nullptr) {
    return copy_box_with_array(device, box, stream_if_async(rest));
  }
  copy_memory(device, end_in_volume(box.dstPtr, box.dstPos), end_in_volume(box.srcPtr, box.srcPos),
              {box.extent.width, box.extent.height, box.extent.depth}, std::bit_cast<int>(box.kind),
              stream_if_async(rest));
}

}  // namespace

void add_copy_calls(CallTable& table) {
  add_both_forms(
      table, "cudaMemcpy",
      [](Device& device, Address to, Address from, ByteCount bytes, int kind, Rest rest) {
        copy_memory(device, {to}, {from}, {bytes}, kind, stream_if_async(rest));
      });
  add_both_forms(
      table, "cudaMemcpy2D",
      [](Device& device, Address to, ByteCount to_pitch, Address from, ByteCount from_pitch,
         ByteCount row_bytes, ByteCount rows, int kind, Rest rest) {
        copy_memory(device, {to, to_pitch}, {from, from_pitch}, {row_bytes, rows}, kind,
                    stream_if_async(rest));
      });
  add_both_forms(table, "cudaMemcpy3D", copy_3d);
  add_both_forms(table, "cudaMemcpyToSymbol",
                 [](Device& device, Address symbol, Address from, ByteCount bytes, ByteCount offset,
                    int kind, Rest rest) {
                   const Address to =
                       place_in_variable(device, symbol, offset, kind, cudaMemcpyHostToDevice);
                   copy_memory(device, {to}, {from}, {bytes}, kind, stream_if_async(rest));
                 });
  add_both_forms(table, "cudaMemcpyFromSymbol",
                 [](Device& device, Address to, Address symbol, ByteCount bytes, ByteCount offset,
                    int kind, Rest rest) {
                   const Address from =
                       place_in_variable(device, symbol, offset, kind, cudaMemcpyDeviceToHost);
                   copy_memory(device, {to}, {from}, {bytes}, kind, stream_if_async(rest));
                 });

  add_both_forms(table, "cudaMemset",
                 [](Device& device, Address to, int value, ByteCount bytes, Rest rest) {
                   set_memory(device, {to}, value, {bytes}, stream_if_async(rest));
                 });
  add_both_forms(table, "cudaMemset2D",
                 [](Device& device, Address to, ByteCount pitch, int value, ByteCount row_bytes,
                    ByteCount rows, Rest rest) {
                   set_memory(device, {to, pitch}, value, {row_bytes, rows}, stream_if_async(rest));
                 });
  add_both_forms(table, "cudaMemset3D",
                 [](Device& device, cudaPitchedPtr volume, int value, cudaExtent size, Rest rest) {
                   set_memory(device, end_in_volume(volume, {}), value,
                              {size.width, size.height, size.depth}, stream_if_async(rest));
                 });

  table.add("cudaGetSymbolAddress", CallKind::Unlisted,
            [](Device& device, Pointer<Address> address, Address symbol) {
              device.host.write(address, variable_named_by(device, symbol).address);
            });
  table.add("cudaGetSymbolSize", CallKind::Unlisted,
            [](Device& device, Pointer<ByteCount> bytes, Address symbol) {
              device.host.write(bytes, variable_named_by(device, symbol).region.bytes);
            });
}

}  // namespace wg::runtime
