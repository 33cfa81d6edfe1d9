#include "display/registration.hpp"

// The loader comes before any other OpenGL header.
#include "display/gl.hpp"

#include <cuda_gl_interop.h>

#include "gpu/cuda_handles.hpp"

namespace wg {
namespace {

class CudaRegistration final : public Registration {
 public:
  explicit CudaRegistration(unsigned gl_buffer) {
    cudaGraphicsResource_t resource = nullptr;
    WG_CUDA(
        cudaGraphicsGLRegisterBuffer(&resource, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard));
    resource_.reset(resource);
  }

  void* map() override {
    cudaGraphicsResource_t resource = resource_.get();
    WG_CUDA(cudaGraphicsMapResources(1, &resource, stream_.get()));
    // Mapping orders only this stream after OpenGL, and the kernel runs on another.
    WG_CUDA(cudaStreamSynchronize(stream_.get()));
    void* address = nullptr;
    std::size_t bytes = 0;
    WG_CUDA(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resource));
    return address;
  }

  void unmap() override {
    cudaGraphicsResource_t resource = resource_.get();
    WG_CUDA(cudaGraphicsUnmapResources(1, &resource, stream_.get()));
  }

 private:
  Stream stream_ = make_stream();
  std::unique_ptr<cudaGraphicsResource, Releaser<cudaGraphicsUnregisterResource>> resource_;
};

}  // namespace

std::unique_ptr<Registration> register_with_cuda(unsigned gl_buffer) {
  return std::make_unique<CudaRegistration>(gl_buffer);
}

}  // namespace wg
