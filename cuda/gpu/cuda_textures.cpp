#include "gpu/cuda_textures.hpp"

#include <fmt/core.h>

#include "gpu/runner.hpp"

namespace wg {
namespace {

CUarray_format array_format_of(Scalar scalar) {
  switch (scalar) {
    case Scalar::U8:
      return CU_AD_FORMAT_UNSIGNED_INT8;
    case Scalar::U16:
      return CU_AD_FORMAT_UNSIGNED_INT16;
    case Scalar::U32:
      return CU_AD_FORMAT_UNSIGNED_INT32;
    case Scalar::I32:
      return CU_AD_FORMAT_SIGNED_INT32;
    case Scalar::F32:
      return CU_AD_FORMAT_FLOAT;
    default:
      throw LaunchError("A texture cannot have elements of this type.");
  }
}

CUDA_TEXTURE_DESC sampling_of(const TextureModes& modes) {
  CUDA_TEXTURE_DESC how{};
  for (int axis = 0; axis < 3; ++axis)
    how.addressMode[axis] = static_cast<CUaddress_mode>(modes.address.at(axis));
  how.filterMode = modes.filters ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  how.flags = (modes.normalized_coordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
              (modes.normalized_values ? 0 : CU_TRSF_READ_AS_INTEGER);
  return how;
}

}  // namespace

TextureObjects::Array& TextureObjects::array_for(const Context& context, const Buffer& buffer,
                                                 void* memory) {
  if (const auto known = arrays_.find(memory); known != arrays_.end()) return known->second;
  const auto columns = static_cast<std::size_t>(buffer.columns);
  const auto rows = static_cast<std::size_t>(buffer.rows);
  const CUDA_ARRAY3D_DESCRIPTOR shape{columns,
                                      rows,
                                      0,
                                      array_format_of(buffer.element.scalar),
                                      static_cast<unsigned>(buffer.element.channels),
                                      CUDA_ARRAY3D_SURFACE_LDST};
  CUarray array = nullptr;
  const CUresult status = driver().cuArray3DCreate(&array, &shape);
  if (status == CUDA_ERROR_INVALID_VALUE) {
    throw LaunchError(
        fmt::format("`{}` has {} columns and {} rows, which is too large for a texture or a "
                    "surface on this GPU.",
                    buffer.name, columns, std::max<std::size_t>(rows, 1)));
  }
  check_cuda(status, "cuArray3DCreate");
  return arrays_[memory] = {context.own(array, driver().cuArrayDestroy),
                            columns * buffer.element.bytes(), std::max<std::size_t>(rows, 1)};
}

std::uint64_t TextureObjects::make(const Context& context, const Buffer& buffer, void* memory,
                                   const TextureArgument& argument) {
  const bool is_surface = argument.kind == TextureArgument::Kind::Surface;
  CUDA_RESOURCE_DESC resource{};
  if (argument.kind == TextureArgument::Kind::Linear) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {address_of(memory), array_format_of(buffer.element.scalar),
                           static_cast<unsigned>(buffer.element.channels),
                           static_cast<std::size_t>(buffer.bytes())};
  } else {
    Array& array = array_for(context, buffer, memory);
    array.is_surface |= is_surface;
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = array.array.get();
  }
  CUtexObject object = 0;
  if (is_surface) {
    WG_CUDA(cuSurfObjectCreate(&object, &resource));
  } else {
    const CUDA_TEXTURE_DESC how = sampling_of(argument.modes);
    WG_CUDA(cuTexObjectCreate(&object, &resource, &how, nullptr));
  }
  const auto destroy = is_surface ? driver().cuSurfObjectDestroy : driver().cuTexObjectDestroy;
  objects_.push_back(
      context.own(pointer_to(object), [destroy](void* owned) { destroy(address_of(owned)); }));
  return object;
}

void TextureObjects::fill_arrays(Stream& stream) const {
  for (const auto& [memory, held] : arrays_) {
    stream.copy_rows({.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                      .srcDevice = address_of(memory),
                      .srcPitch = held.row_bytes,
                      .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                      .dstArray = held.array.get(),
                      .WidthInBytes = held.row_bytes,
                      .Height = held.rows});
  }
}

void TextureObjects::read_surfaces(Stream& stream) const {
  for (const auto& [memory, held] : arrays_) {
    if (!held.is_surface) continue;
    stream.copy_rows({.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                      .srcArray = held.array.get(),
                      .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                      .dstDevice = address_of(memory),
                      .dstPitch = held.row_bytes,
                      .WidthInBytes = held.row_bytes,
                      .Height = held.rows});
    stream.finish();
  }
}

}  // namespace wg
