#include "gpu/cuda_stream.hpp"

#include <atomic>

#include "compile/built_in.hpp"

namespace wg {

int driver_version() {
  int version = 0;
  WG_CUDA(cuDriverGetVersion(&version));
  return version;
}

Stream::Stream()
    : builds_(card_.arch(), driver_version()),
      probes_(context_, builds_.loadable(built_in_program("gpu/probes.cu")), card_.arch()) {
  open_gate();
}

void Stream::fill(void* memory, unsigned char byte, std::size_t bytes) {
  if (bytes > 0) WG_CUDA(cuMemsetD8Async(address_of(memory), byte, bytes, stream_.get()));
}

void Stream::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) WG_CUDA(cuMemcpyAsync(address_of(to), address_of(from), bytes, stream_.get()));
}

void Stream::copy_rows(const CUDA_MEMCPY2D& rows) {
  WG_CUDA(cuMemcpy2DAsync(&rows, stream_.get()));
}

void Stream::launch(CUfunction kernel, Dim3 grid, Dim3 block, std::int64_t shared_bytes,
                    void** arguments) {
  WG_CUDA(cuLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes,
                         stream_.get(), arguments, nullptr));
}

void Stream::launch_cooperative(CUfunction kernel, Dim3 grid, Dim3 block, std::int64_t shared_bytes,
                                void** arguments) {
  WG_CUDA(cuLaunchCooperativeKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                    shared_bytes, stream_.get(), arguments));
}

void Stream::finish() {
  WG_CUDA(cuStreamSynchronize(stream_.get()));
}

bool Stream::is_usable() const {
  return driver().cuStreamSynchronize(stream_.get()) == CUDA_SUCCESS;
}

double Stream::timed(Cache cache, const std::function<void()>& queue_work, Hold hold) {
  // Some launches make the driver wait for the stream, as one that needs more local memory does.
  constexpr unsigned long long longest_hold_ns = 20'000'000;
  if (cache == Cache::Flushed) flush_l2();
  if (hold == Hold::Yes) {
    launch_with(gate_, 1, 1, 0, gates_opened_.get(), ++gates_queued_, longest_hold_ns);
  }
  try {
    WG_CUDA(cuEventRecord(start_.get(), stream_.get()));
    queue_work();
    WG_CUDA(cuEventRecord(stop_.get(), stream_.get()));
  } catch (...) {
    open_gate();
    throw;
  }
  open_gate();
  finish();
  float elapsed_ms = 0;
  WG_CUDA(cuEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()));
  return elapsed_ms;
}

void Stream::flush_l2() {
  const std::size_t bytes = std::size_t{2} * card_.l2_bytes;
  if (!flush_buffer_) flush_buffer_ = context_.allocate(bytes);
  fill(flush_buffer_.get(), 0, bytes);
}

void Stream::open_gate() {
  std::atomic_ref(*static_cast<unsigned*>(gates_opened_.get())).store(gates_queued_);
}

}  // namespace wg
