// CUDA arrays. Each is an ordinary allocation that holds its rows with no gaps, and its handle is
// that allocation's address.
#pragma once

#include "emulator/texture.hpp"
#include "runtime/device/copies.hpp"

namespace wg::runtime {

/// A descriptor with only its kind, channels and channel bytes set. Refuses the call where CUDA has
/// no such format.
TextureDescriptor texel_format(const cudaChannelFormatDesc& format);

struct CudaArray {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  ///< as it was asked for, so with 0 for a side that it lacks
  unsigned flags = 0;
  TextureDescriptor layout;
  std::uint64_t serial = 0;  ///< of its allocation

  std::uint64_t slice_bytes() const { return std::uint64_t{layout.row_bytes} * layout.height; }
};

// These refuse the call where CUDA does.
Address make_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent,
                   unsigned flags);
const CudaArray& array_at(Device& device, Address handle);
void free_array(Device& device, Address handle);

/// The box of `shape` at `corner`, whose x is in bytes, as one end of a copy.
CopyEnd end_in_array(const CudaArray& array, cudaPos corner, const CopyShape& shape);

/// An array is on the device, so `kind` must say that of each end that is one.
void require_array_direction(int kind, bool is_to_array, bool is_from_array);

/// `cudaMemcpy3D`, where at least one end is an array.
void copy_box_with_array(Device& device, const cudaMemcpy3DParms& box,
                         std::optional<Address> stream);

}  // namespace wg::runtime
