#include "display/pixel_buffer.hpp"

namespace wg {

PixelBuffer::PixelBuffer(Extent size) : size_(size) {
  WG_GL(glBindBuffer(GL_TEXTURE_BUFFER, buffer_.name()));
  WG_GL(glBufferData(GL_TEXTURE_BUFFER, bytes(), nullptr, GL_DYNAMIC_DRAW));
  WG_GL(glBindTexture(GL_TEXTURE_BUFFER, texture_.name()));
  WG_GL(glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer_.name()));
  WG_GL(glBindTexture(GL_TEXTURE_BUFFER, 0));
}

void* PixelBuffer::map_on_device(bool refuse_registration) {
  constexpr GLuint no_buffer = 0;
  if (!registration_) {
    registration_ = register_with_cuda(refuse_registration ? no_buffer : buffer_.name());
  }
  return registration_->map();
}

void* PixelBuffer::map_on_host() {
  WG_GL(glBindBuffer(GL_TEXTURE_BUFFER, buffer_.name()));
  return WG_GL(glMapBufferRange(GL_TEXTURE_BUFFER, 0, bytes(),
                                GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
}

bool PixelBuffer::unmap() {
  if (registration_) {
    registration_->unmap();
    return true;
  }
  WG_GL(glBindBuffer(GL_TEXTURE_BUFFER, buffer_.name()));
  return WG_GL(glUnmapBuffer(GL_TEXTURE_BUFFER)) == GL_TRUE;
}

// Through a second buffer: a driver may move one that is read out of video memory.
Image PixelBuffer::read(Point corner, Extent extent) const {
  constexpr GLsizeiptr texel = sizeof(Texel);
  Image image{extent, std::vector<std::uint8_t>(extent.area() * texel)};
  const GLsizeiptr row_bytes = extent.width * texel;
  const int band = std::min(extent.height, 256);
  const GlObject staging = GlObject::buffer();
  WG_GL(glBindBuffer(GL_COPY_READ_BUFFER, buffer_.name()));
  WG_GL(glBindBuffer(GL_COPY_WRITE_BUFFER, staging.name()));
  WG_GL(glBufferData(GL_COPY_WRITE_BUFFER, band * row_bytes, nullptr, GL_STREAM_READ));
  for (int top = 0; top < extent.height; top += band) {
    const int rows = std::min(band, extent.height - top);
    for (int row = 0; row < rows; ++row) {
      const GLintptr from = (GLintptr{corner.y + top + row} * size_.width + corner.x) * texel;
      WG_GL(glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, from, row * row_bytes,
                                row_bytes));
    }
    WG_GL(glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, rows * row_bytes,
                             image.rgba.data() + top * row_bytes));
  }
  WG_GL(glBindBuffer(GL_COPY_READ_BUFFER, 0));
  return image;
}

}  // namespace wg
