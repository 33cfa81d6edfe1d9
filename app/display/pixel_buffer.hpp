#pragma once

#include "display/gl.hpp"
#include "display/registration.hpp"
#include "image/image.hpp"

namespace wg {

/// A picture in an OpenGL buffer, which shaders read as a buffer texture.
class PixelBuffer {
 public:
  explicit PixelBuffer(Extent size);

  Extent size() const { return size_; }
  GLuint texture() const { return texture_.name(); }
  bool registered() const { return registration_ != nullptr; }

  /// These two throw `GpuError`; the buffer is then fit only to be dropped.
  void* map_on_device(bool refuse_registration);
  /// False where the system has discarded the pixels.
  bool unmap();
  /// For a buffer that is not registered.
  void* map_on_host();

  /// A rectangle that lies within the picture.
  Image read(Point corner, Extent extent) const;

 private:
  GLsizeiptr bytes() const { return size_.area() * GLsizeiptr{sizeof(Texel)}; }

  Extent size_;
  GlObject buffer_ = GlObject::buffer();
  GlObject texture_ = GlObject::texture();
  std::unique_ptr<Registration> registration_;  ///< last, so that it ends first
};

}  // namespace wg
