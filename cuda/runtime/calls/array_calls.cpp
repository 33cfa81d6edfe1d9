// Making CUDA arrays, and copying to and from them.
#include "runtime/device/arrays.hpp"
#include "runtime/device/call_table.hpp"

namespace wg::runtime {
namespace {

/// Three arguments in a row of each copy.
struct PlaceInArray {
  Address array;
  std::uint64_t byte;
  std::uint64_t row;
};

CopyEnd box_at(Device& device, PlaceInArray place, const CopyShape& shape) {
  return end_in_array(array_at(device, place.array), {place.byte, place.row, 0}, shape);
}

/// For the old copies, which go on from the end of one row to the start of the next.
CopyEnd run_at(Device& device, PlaceInArray place) {
  return box_at(device, place, {0, 0});
}

void allocate_array(Device& device, Pointer<Address> handle, Pointer<cudaChannelFormatDesc> format,
                    cudaExtent extent, unsigned flags) {
  Host::not_null(handle.address);
  device.host.write(handle, make_array(device, device.host.read(format), extent, flags));
}

void describe_array(Device& device, Pointer<cudaChannelFormatDesc> format,
                    Pointer<cudaExtent> extent, Pointer<unsigned> flags, Address handle) {
  const CudaArray& array = array_at(device, handle);
  if (format.address != 0) device.host.write(format, array.format);
  if (extent.address != 0) device.host.write(extent, array.extent);
  if (flags.address != 0) device.host.write(flags, array.flags);
}

}  // namespace

void add_array_calls(CallTable& table) {
  using Bytes = std::uint64_t;
  table.add("cudaMalloc3DArray", CallKind::Listed, allocate_array);
  table.add("cudaMallocArray", CallKind::Listed,
            [](Device& device, Pointer<Address> handle, Pointer<cudaChannelFormatDesc> format,
               std::size_t width, std::size_t height, unsigned flags) {
              allocate_array(device, handle, format, {width, height, 0}, flags);
            });
  table.add("cudaFreeArray", CallKind::Listed, free_array);
  table.add("cudaArrayGetInfo", CallKind::Unlisted, describe_array);
  table.add("cudaGetChannelDesc", CallKind::Unlisted,
            [](Device& device, Pointer<cudaChannelFormatDesc> format, Address handle) {
              device.host.write(format, array_at(device, handle).format);
            });

  add_both_forms(table, "cudaMemcpy2DToArray",
                 [](Device& device, PlaceInArray to, Address from, Bytes pitch, Bytes row_bytes,
                    Bytes rows, int kind, Rest rest) {
                   require_array_direction(kind, true, false);
                   const CopyShape shape{row_bytes, rows};
                   copy_memory(device, box_at(device, to, shape), {from, pitch}, shape, kind,
                               stream_if_async(rest));
                 });
  add_both_forms(table, "cudaMemcpy2DFromArray",
                 [](Device& device, Address to, Bytes pitch, PlaceInArray from, Bytes row_bytes,
                    Bytes rows, int kind, Rest rest) {
                   require_array_direction(kind, false, true);
                   const CopyShape shape{row_bytes, rows};
                   copy_memory(device, {to, pitch}, box_at(device, from, shape), shape, kind,
                               stream_if_async(rest));
                 });
  table.add("cudaMemcpy2DArrayToArray", CallKind::Listed,
            [](Device& device, PlaceInArray to, PlaceInArray from, Bytes row_bytes, Bytes rows,
               int kind) {
              require_array_direction(kind, true, true);
              const CopyShape shape{row_bytes, rows};
              copy_memory(device, box_at(device, to, shape), box_at(device, from, shape), shape,
                          kind, std::nullopt);
            });

  add_both_forms(
      table, "cudaMemcpyToArray",
      [](Device& device, PlaceInArray to, Address from, Bytes bytes, int kind, Rest rest) {
        require_array_direction(kind, true, false);
        copy_memory(device, run_at(device, to), {from}, {bytes}, kind, stream_if_async(rest));
      });
  add_both_forms(
      table, "cudaMemcpyFromArray",
      [](Device& device, Address to, PlaceInArray from, Bytes bytes, int kind, Rest rest) {
        require_array_direction(kind, false, true);
        copy_memory(device, {to}, run_at(device, from), {bytes}, kind, stream_if_async(rest));
      });
  table.add("cudaMemcpyArrayToArray", CallKind::Listed,
            [](Device& device, PlaceInArray to, PlaceInArray from, Bytes bytes, int kind) {
              require_array_direction(kind, true, true);
              copy_memory(device, run_at(device, to), run_at(device, from), {bytes}, kind,
                          std::nullopt);
            });
}

}  // namespace wg::runtime
