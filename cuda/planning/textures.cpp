#include "planning/textures.hpp"

namespace wg {

Parameter as_pointer_if_object(Parameter parameter, const ptx::Use& use) {
  if (!use.object) return parameter;
  parameter.type = {parameter.type.name, use.object->element.scalar, use.object->element.channels};
  parameter.is_pointer = true;
  parameter.points_to_const = use.object->kind != TextureArgument::Kind::Surface;
  return parameter;
}

TextureArgument texture_argument(const ptx::ObjectUse& use, const Buffer& buffer,
                                 const BufferValue& line) {
  if (use.has_slices) {
    throw LineError(
        "a kernel file can have only 1D and 2D textures and surfaces. For other shapes, write a "
        "main() that makes them, and use `warpglass run`");
  }
  if (buffer.element.channels == 3)
    throw LineError("a texture cannot have three channels; use rgba");
  TextureArgument argument{use.kind, line.texture_modes.value_or(clamping_modes)};
  // A kernel that fetches floats from a picture of bytes gets them from 0 to 1.
  argument.modes.normalized_values =
      is_real(use.element.scalar) && bytes_of(buffer.element.scalar) < 4;
  if (argument.modes.filters && !is_real(use.element.scalar)) {
    throw LineError("`linear` needs a kernel that fetches floats, as `tex2D<float>` does");
  }
  return argument;
}

}  // namespace wg
