// Texture and surface objects. Each is a small allocation that holds a `TextureDescriptor`.
#include <fmt/core.h>

#include "runtime/device/arrays.hpp"
#include "runtime/device/call_table.hpp"

namespace wg::runtime {
namespace {

constexpr Address texture_alignment = 512;
constexpr std::size_t texture_pitch_alignment = 32;
constexpr std::size_t longest_texture_side = std::size_t{1} << 28;

/// What an object was made from, for the calls that ask.
struct TextureRecipe {
  cudaResourceDesc resource{};
  cudaTextureDesc how{};
};

using RecipesByObject = std::map<Address, TextureRecipe>;

/// For memory that is no array. A card does not compare the sides with the allocation's size.
TextureDescriptor layout_in_memory(const void* data, TextureDescriptor layout, std::size_t width,
                                   std::size_t height) {
  layout.data = std::bit_cast<Address>(data);
  if (layout.data == 0 || layout.data % texture_alignment != 0) {
    refuse(cudaErrorInvalidValue,
           "A texture's memory must start at a multiple of 512 bytes. Use the pointer that "
           "`cudaMalloc` or `cudaMallocPitch` set.");
  }
  if (std::max(width, height) > longest_texture_side) {
    refuse(cudaErrorInvalidValue, "A card has no texture that large.");
  }
  layout.width = static_cast<int>(width);
  layout.height = static_cast<int>(height);
  return layout;
}

TextureDescriptor layout_of_resource(Device& device, const cudaResourceDesc& resource) {
  switch (std::bit_cast<int>(resource.resType)) {
    case cudaResourceTypeArray:
      return array_at(device, std::bit_cast<Address>(resource.res.array.array)).layout;
    case cudaResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      TextureDescriptor format = texel_format(linear.desc);
      format.shape = TextureShape::Linear;
      return layout_in_memory(linear.devPtr, format, linear.sizeInBytes / format.texel_bytes(), 1);
    }
    case cudaResourceTypePitch2D: {
      const auto& rows = resource.res.pitch2D;
      TextureDescriptor format = texel_format(rows.desc);
      if (rows.pitchInBytes % texture_pitch_alignment != 0 ||
          rows.pitchInBytes > longest_texture_side) {
        refuse(cudaErrorInvalidValue,
               fmt::format(
                   "Its pitch is {} bytes, but a texture's must be a multiple of 32. "
                   "Allocate the memory with `cudaMallocPitch`, and use the pitch that it gives.",
                   rows.pitchInBytes));
      }
      format.row_bytes = static_cast<std::uint32_t>(rows.pitchInBytes);
      return layout_in_memory(rows.devPtr, format, rows.width, rows.height);
    }
    case cudaResourceTypeMipmappedArray:
      refuse_as_unsupported("The emulator lacks mipmaps.");
    default:
      refuse(cudaErrorInvalidValue, "Its `resType` is no `cudaResourceType`.");
  }
}

TextureModes modes_for(const TextureDescriptor& layout, const cudaTextureDesc& how) {
  if (how.sRGB != 0 || how.seamlessCubemap != 0) {
    refuse_as_unsupported("The emulator lacks sRGB textures and seamless cubemaps.");
  }
  TextureModes modes{
      .filters = std::bit_cast<int>(how.filterMode) == cudaFilterModeLinear,
      .normalized_coordinates = how.normalizedCoords != 0,
      .normalized_values = std::bit_cast<int>(how.readMode) == cudaReadModeNormalizedFloat};
  for (int axis = 0; axis < 3; ++axis) {
    modes.address.at(axis) =
        static_cast<AddressMode>(std::bit_cast<int>(how.addressMode[axis]) & 3);
  }
  const bool is_real = layout.kind == ChannelKind::Real;
  const bool can_normalize = !is_real && layout.channel_bytes < 4;
  if (modes.filters && !is_real && !(can_normalize && modes.normalized_values)) {
    refuse(cudaErrorInvalidFilterSetting,
           "`cudaFilterModeLinear` needs a texture that is read as floats. For integers of 8 or 16 "
           "bits, set `readMode` to `cudaReadModeNormalizedFloat`.");
  }
  if (modes.normalized_values && !can_normalize) {
    refuse(cudaErrorInvalidNormSetting,
           "`cudaReadModeNormalizedFloat` is only for integers of 8 or 16 bits. Set `readMode` to "
           "`cudaReadModeElementType`.");
  }
  return modes;
}

void make_object(Device& device, Pointer<Address> object, const TextureDescriptor& descriptor,
                 const TextureRecipe& recipe) {
  Host::not_null(object.address);
  Allocation& allocation =
      device.allocations.allocate(sizeof descriptor, MemoryKind::Device, *device.call.site);
  std::memcpy(allocation.bytes.data(), &descriptor, sizeof descriptor);
  allocation.mark_written(0, sizeof descriptor);
  allocation.element_bytes = sizeof descriptor;
  device.allocations.record_of(allocation)->may_stay = true;
  device.state<RecipesByObject>()[allocation.address] = recipe;
  device.host.write(object, allocation.address);
}

const TextureRecipe& recipe_of(Device& device, Address object) {
  const RecipesByObject& recipes = device.state<RecipesByObject>();
  const auto found = recipes.find(object);
  const Allocation* allocation = device.allocations.locate(object).allocation;
  if (found == recipes.end() || allocation == nullptr || allocation->is_freed) {
    refuse(cudaErrorInvalidValue, "Its object was never made, or has been destroyed already.");
  }
  return found->second;
}

void create_texture(Device& device, Pointer<Address> object, Pointer<cudaResourceDesc> resource,
                    Pointer<cudaTextureDesc> how, Address view) {
  TextureRecipe recipe{device.host.read(resource)};
  if (how.address == 0)
    refuse(cudaErrorInvalidResourceHandle, "Its `cudaTextureDesc` is a null pointer.");
  if (view != 0)
    refuse_as_unsupported("The emulator lacks resource views, so pass `nullptr` last.");
  recipe.how = device.host.read(how);
  TextureDescriptor descriptor = layout_of_resource(device, recipe.resource);
  descriptor.modes = modes_for(descriptor, recipe.how);
  std::ranges::copy(recipe.how.borderColor, descriptor.border.begin());
  make_object(device, object, descriptor, recipe);
}

void create_surface(Device& device, Pointer<Address> object, Pointer<cudaResourceDesc> resource) {
  const TextureRecipe recipe{device.host.read(resource)};
  if (std::bit_cast<int>(recipe.resource.resType) != cudaResourceTypeArray) {
    refuse(cudaErrorInvalidValue,
           "A surface needs an array from `cudaMallocArray`, not plain memory.");
  }
  make_object(device, object, layout_of_resource(device, recipe.resource), recipe);
}

void destroy_object(Device& device, Address object) {
  if (object == 0) return;
  recipe_of(device, object);
  device.state<RecipesByObject>().erase(object);
  device.free(*device.allocations.locate(object).allocation);
}

void tell_resource(Device& device, Pointer<cudaResourceDesc> resource, Address object) {
  device.host.write(resource, recipe_of(device, object).resource);
}

}  // namespace

void add_texture_calls(CallTable& table) {
  using enum CallKind;
  table.add("cudaCreateTextureObject", Unlisted, create_texture);
  table.add("cudaCreateSurfaceObject", Unlisted, create_surface);
  table.add("cudaDestroyTextureObject", Unlisted, destroy_object);
  table.add("cudaDestroySurfaceObject", Unlisted, destroy_object);
  table.add("cudaGetTextureObjectResourceDesc", Unlisted, tell_resource);
  table.add("cudaGetSurfaceObjectResourceDesc", Unlisted, tell_resource);
  table.add("cudaGetTextureObjectTextureDesc", Unlisted,
            [](Device& device, Pointer<cudaTextureDesc> how, Address object) {
              device.host.write(how, recipe_of(device, object).how);
            });
}

}  // namespace wg::runtime
