#pragma once

#include <memory>

namespace wg {

/// An OpenGL buffer that CUDA may write. It must end before the buffer is resized or deleted.
/// Every call may throw `GpuError`.
class Registration {
 public:
  virtual ~Registration() = default;
  /// The device address, which may differ each time. Every byte must then be written, and OpenGL
  /// must leave the buffer alone until `unmap`.
  virtual void* map() = 0;
  virtual void unmap() = 0;
};

std::unique_ptr<Registration> register_with_cuda(unsigned gl_buffer);

}  // namespace wg
