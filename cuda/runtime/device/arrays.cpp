#include "runtime/device/arrays.hpp"

#include <fmt/core.h>

#include "runtime/device/card_properties.hpp"

namespace wg::runtime {
namespace {

using ArraysByHandle = std::map<Address, CudaArray>;

TextureShape shape_of_array(cudaExtent extent, unsigned flags) {
  constexpr unsigned known_flags =
      cudaArrayLayered | cudaArrayCubemap | cudaArrayTextureGather | cudaArraySurfaceLoadStore;
  const auto require = [](bool holds, const char* cause) {
    if (!holds) refuse(cudaErrorInvalidValue, cause);
  };
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require((flags & ~known_flags) == 0, "It has a flag that no plain array takes.");
  require(extent.width != 0, "Its width is 0.");
  require((flags & cudaArrayTextureGather) == 0 || (extent.height != 0 && extent.depth == 0),
          "`cudaArrayTextureGather` is only for an array of two dimensions.");
  if ((flags & cudaArrayCubemap) != 0) {
    require(extent.width == extent.height && extent.depth != 0 &&
                (is_layered ? extent.depth % 6 == 0 : extent.depth == 6),
            "A cubemap must have square faces, and a depth of 6 for each layer.");
    return TextureShape::Cubemap;
  }
  require(!is_layered || extent.depth != 0,
          "A layered array needs `cudaMalloc3DArray`, with its number of layers as the depth.");
  require(is_layered || extent.depth == 0 || extent.height != 0, "It has a depth, but no height.");
  return is_layered          ? TextureShape::Layered
         : extent.depth != 0 ? TextureShape::Volume
                             : TextureShape::Flat;
}

void require_array_fits(const Card& card, TextureShape shape, cudaExtent extent) {
  const auto fits = [&](int width, int height, int depth) {
    const auto most = [&](int attribute) {
      return static_cast<std::size_t>(attribute_of(card, attribute).value_or(0));
    };
    return extent.width <= most(width) && extent.height <= most(height) &&
           (extent.depth == 0 || extent.depth <= most(depth));
  };
  const bool is_allowed =
      shape == TextureShape::Flat
          ? fits(cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight, 0)
      : shape == TextureShape::Volume
          ? fits(cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight,
                 cudaDevAttrMaxTexture3DDepth) ||
                fits(cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt,
                     cudaDevAttrMaxTexture3DDepthAlt)
          : fits(cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
                 cudaDevAttrMaxTexture2DLayeredLayers);
  if (is_allowed) return;
  refuse(cudaErrorInvalidValue,
         fmt::format("A card has no array as large as {} x {} x {}. The sides are counted in "
                     "elements, not in bytes.",
                     extent.width, extent.height, extent.depth));
}

/// Where an array takes part, even a pointer's corner and width are counted in elements.
CopyEnd end_beside_array(const cudaPitchedPtr& volume, cudaPos corner, const CopyShape& shape) {
  if (corner.x + shape.row_bytes > volume.pitch && (shape.rows > 1 || shape.slices > 1)) {
    refuse(cudaErrorInvalidValue,
           "The box is wider than the pointer's pitch. Where an array takes part, the width and "
           "each x are counted in elements, and the pitch in bytes.");
  }
  const std::uint64_t slice_pitch = volume.pitch * volume.ysize;
  return {std::bit_cast<Address>(volume.ptr) + corner.z * slice_pitch + corner.y * volume.pitch +
              corner.x,
          volume.pitch, slice_pitch};
}

}  // namespace

TextureDescriptor texel_format(const cudaChannelFormatDesc& format) {
  const int kind = std::bit_cast<int>(format.f);
  if (kind > cudaChannelFormatKindNone) {
    refuse_as_unsupported("The emulator has only formats of signed, unsigned and float channels.");
  }
  const int channels = format.y == 0 ? 1 : format.z == 0 ? 2 : 4;
  const std::array bits{format.x, format.y, format.z, format.w};
  bool is_valid =
      kind >= 0 && kind != cudaChannelFormatKindNone &&
      (format.x == 32 || format.x == 16 || (format.x == 8 && kind != cudaChannelFormatKindFloat));
  for (int i = 0; i < 4; ++i) is_valid &= bits.at(i) == (i < channels ? format.x : 0);
  if (!is_valid) {
    refuse(cudaErrorInvalidChannelDescriptor,
           "A texture's elements must have 1, 2 or 4 equal channels of up to 32 bits. So `double` "
           "and `float3` cannot be used: take `int2` or `float4`.");
  }
  return {.kind = kind == cudaChannelFormatKindFloat    ? ChannelKind::Real
                  : kind == cudaChannelFormatKindSigned ? ChannelKind::Signed
                                                        : ChannelKind::Unsigned,
          .channels = static_cast<std::uint8_t>(channels),
          .channel_bytes = static_cast<std::uint8_t>(format.x / 8)};
}

Address make_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent,
                   unsigned flags) {
  CudaArray array{format, extent, flags, texel_format(format)};
  TextureDescriptor& layout = array.layout;
  layout.shape = shape_of_array(extent, flags);
  require_array_fits(device.card, layout.shape, extent);
  layout.width = static_cast<int>(extent.width);
  layout.height = std::max(static_cast<int>(extent.height), 1);
  layout.slices = std::max(static_cast<int>(extent.depth), 1);
  layout.row_bytes = layout.width * layout.texel_bytes();

  device.graphs.forbid_unsafe_call(device.call.thread);
  Allocation& allocation = device.allocations.allocate(array.slice_bytes() * layout.slices,
                                                       MemoryKind::Device, *device.call.site);
  allocation.element_bytes = layout.texel_bytes();
  layout.data = allocation.address;
  array.serial = allocation.serial;
  device.state<ArraysByHandle>()[allocation.address] = array;
  return allocation.address;
}

const CudaArray& array_at(Device& device, Address handle) {
  const ArraysByHandle& arrays = device.state<ArraysByHandle>();
  const auto found = arrays.find(handle);
  const Allocation* allocation = device.allocations.locate(handle).allocation;
  if (found == arrays.end() || allocation == nullptr ||
      allocation->serial != found->second.serial) {
    refuse(cudaErrorInvalidResourceHandle,
           "Its array did not come from `cudaMallocArray` or `cudaMalloc3DArray`.");
  }
  if (allocation->is_freed) {
    throw CallError{
        cudaErrorInvalidResourceHandle,
        fmt::format("It is given {}, which was freed on {}. Free it once, after its last use.",
                    name_in_message(*allocation), allocation->freed_at),
        FindingKind::Freed, allocation->region.name};
  }
  return found->second;
}

void free_array(Device& device, Address handle) {
  if (handle == 0) return;
  array_at(device, handle);
  device.wait_for_all();
  device.free(*device.allocations.locate(handle).allocation);
}

CopyEnd end_in_array(const CudaArray& array, cudaPos corner, const CopyShape& shape) {
  const TextureDescriptor& layout = array.layout;
  const auto require_within = [](std::uint64_t first, std::uint64_t count, std::uint64_t size,
                                 const char* unit) {
    if (first <= size && count <= size - first) return;
    refuse(cudaErrorInvalidValue,
           fmt::format("It uses {} {} of the array, starting at {}, but the array has only {}.",
                       count, unit, first, size),
           FindingKind::OutOfBounds);
  };
  require_within(corner.x, shape.row_bytes, layout.row_bytes, "bytes in each row");
  require_within(corner.y, shape.rows, layout.height, "rows");
  require_within(corner.z, shape.slices, layout.slices, "slices");
  return {layout.address_of_row(static_cast<int>(corner.y), static_cast<int>(corner.z)) + corner.x,
          layout.row_bytes, array.slice_bytes()};
}

void require_array_direction(int kind, bool is_to_array, bool is_from_array) {
  if (kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
      (kind == cudaMemcpyHostToDevice && !is_from_array) ||
      (kind == cudaMemcpyDeviceToHost && !is_to_array)) {
    return;
  }
  refuse(cudaErrorInvalidMemcpyDirection,
         "Its direction does not fit the call, because an array is always on the device.");
}

void copy_box_with_array(Device& device, const cudaMemcpy3DParms& box,
                         std::optional<Address> stream) {
  const auto array_of = [&](cudaArray_t handle, const cudaPitchedPtr& volume) -> const CudaArray* {
    if ((handle == nullptr) == (volume.ptr == nullptr)) {
      refuse(cudaErrorInvalidValue,
             "Each end of the copy must have either an array or a pointer. Start from "
             "`cudaMemcpy3DParms parameters = {}`.");
    }
    return handle == nullptr ? nullptr : &array_at(device, std::bit_cast<Address>(handle));
  };
  const CudaArray* to = array_of(box.dstArray, box.dstPtr);
  const CudaArray* from = array_of(box.srcArray, box.srcPtr);
  const int kind = std::bit_cast<int>(box.kind);
  require_array_direction(kind, to != nullptr, from != nullptr);
  const int element_bytes = std::max(to != nullptr ? to->layout.texel_bytes() : 0,
                                     from != nullptr ? from->layout.texel_bytes() : 0);
  if (to != nullptr && from != nullptr && to->layout.texel_bytes() != from->layout.texel_bytes()) {
    refuse(cudaErrorInvalidValue, "The elements of its two arrays differ in size.");
  }
  const CopyShape shape{box.extent.width * element_bytes, box.extent.height, box.extent.depth};
  const auto end_of = [&](const CudaArray* array, const cudaPitchedPtr& volume, cudaPos corner) {
    corner.x *= element_bytes;
    return array != nullptr ? end_in_array(*array, corner, shape)
                            : end_beside_array(volume, corner, shape);
  };
  const CopyEnd target = end_of(to, box.dstPtr, box.dstPos);
  copy_memory(device, target, end_of(from, box.srcPtr, box.srcPos), shape, kind, stream);
}

}  // namespace wg::runtime
