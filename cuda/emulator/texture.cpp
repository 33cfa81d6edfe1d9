#include "emulator/texture.hpp"

#include "core/plan.hpp"

namespace wg {

TextureDescriptor descriptor_of(const Buffer& buffer, const TextureArgument& argument,
                                std::uint64_t data) {
  const bool is_linear = argument.kind == TextureArgument::Kind::Linear;
  const std::int64_t width = is_linear ? buffer.count() : buffer.columns;
  const Scalar scalar = buffer.element.scalar;
  const bool is_signed = scalar == Scalar::I8 || scalar == Scalar::I16 || scalar == Scalar::I32;
  return {.data = data,
          .row_bytes = static_cast<std::uint32_t>(width * buffer.element.bytes()),
          .width = static_cast<std::int32_t>(width),
          .height = static_cast<std::int32_t>(buffer.count() / width),
          .shape = is_linear ? TextureShape::Linear : TextureShape::Flat,
          .kind = is_real(scalar) ? ChannelKind::Real
                  : is_signed     ? ChannelKind::Signed
                                  : ChannelKind::Unsigned,
          .channels = static_cast<std::uint8_t>(buffer.element.channels),
          .channel_bytes = static_cast<std::uint8_t>(bytes_of(scalar)),
          .modes = argument.modes};
}

}  // namespace wg
