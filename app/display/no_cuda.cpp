#include "display/registration.hpp"
#include "gpu/device.hpp"

namespace wg {

std::unique_ptr<Registration> register_with_cuda(unsigned /*gl_buffer*/) {
  throw GpuError(GpuError::Kind::Other, "this build has no CUDA");
}

}  // namespace wg
