#include <algorithm>

#include "gpu/cuda_handles.hpp"
#include "gpu/probes.hpp"

namespace wg {
namespace {

Card read_card() {
  cudaDeviceProp properties{};
  WG_CUDA(cudaGetDeviceProperties(&properties, 0));
  return {properties.name,
          properties.major,
          properties.minor,
          properties.multiProcessorCount,
          properties.maxThreadsPerMultiProcessor,
          properties.maxBlocksPerMultiProcessor,
          static_cast<int>(properties.sharedMemPerMultiprocessor),
          static_cast<int>(properties.reservedSharedMemPerBlock),
          properties.regsPerMultiprocessor};
}

class CudaDevice final : public Device {
 public:
  // The first launch shows whether the program holds code for this card.
  CudaDevice() { time_wait(0); }

  const Card& card() const override { return card_; }

  Allocation allocate(std::size_t bytes) override {
    void* memory = nullptr;
    WG_CUDA(cudaMalloc(&memory, bytes));
    return {memory, Releaser<cudaFree>{}};
  }

  Allocation allocate_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    WG_CUDA(cudaMallocHost(&memory, bytes));
    return {memory, Releaser<cudaFreeHost>{}};
  }

  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    WG_CUDA(cudaMemsetAsync(memory, byte, bytes, stream_.get()));
    WG_CUDA(cudaStreamSynchronize(stream_.get()));
  }

  double copy(void* to, const void* from, std::size_t bytes, Cache cache) override {
    return timed(cache, [&] {
      WG_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    });
  }

  double run(const Plan& plan, Cache cache) override {
    return timed(cache, [&] {
      for (const Launch& launch : plan) enqueue(launch.function, launch.shape, launch.arguments);
    });
  }

  std::vector<BlockStamp> stamp(const Launch& launch) override {
    std::vector<BlockStamp> stamps(launch.shape.grid.area());
    const std::size_t bytes = stamps.size() * sizeof(BlockStamp);
    const Allocation storage = allocate(bytes);
    void* address = storage.get();
    std::vector<void*> arguments{static_cast<void*>(&address)};
    arguments.insert(arguments.end(), launch.arguments.begin(), launch.arguments.end());
    for (int run = 0; run < 2; ++run) {  // the first warms up
      fill(address, 0, bytes);
      enqueue(launch.function, launch.shape, arguments);
    }
    copy(stamps.data(), address, bytes, Cache::Warm);
    return stamps;
  }

  KernelFacts kernel_facts(const Launch& launch) override {
    cudaFuncAttributes attributes{};
    WG_CUDA(cudaFuncGetAttributes(&attributes, launch.function));
    KernelFacts facts{attributes.numRegs};
    WG_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &facts.resident_blocks, launch.function, static_cast<int>(launch.shape.block.area()),
        launch.shape.shared_bytes));
    return facts;
  }

  double time_wait(double wait_ms) override {
    return timed(Cache::Warm, [&] { enqueue_wait(wait_ms); });
  }

  double measure_gflops() override {
    const Shape shape{{card_.sms * 32, 1}, {256, 1}};
    float* never_written = nullptr;
    double best_ms = 1e9;
    for (int run = 0; run < 5; ++run) {
      best_ms =
          std::min(best_ms, timed(Cache::Warm, [&] {
                     enqueue(multiply_add_kernel(), shape, {static_cast<void*>(&never_written)});
                   }));
    }
    return 2e-6 * multiply_adds_a_thread * shape.grid.area() * shape.block.area() / best_ms;
  }

  void crash() override {
    enqueue(trap_kernel(), {}, {});
    WG_CUDA(cudaStreamSynchronize(stream_.get()));
  }

 private:
  void enqueue(const void* function, const Shape& shape, const std::vector<void*>& arguments) {
    WG_CUDA(cudaLaunchKernel(function, dim3(shape.grid.width, shape.grid.height),
                             dim3(shape.block.width, shape.block.height),
                             const_cast<void**>(arguments.data()), shape.shared_bytes,
                             stream_.get()));
  }

  void enqueue_wait(double wait_ms) {
    auto wait_ns = static_cast<unsigned long long>(wait_ms * 1e6);
    enqueue(wait_kernel(), {}, {&wait_ns});
  }

  void enqueue_flush() {
    int l2_bytes = 0;
    WG_CUDA(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0));
    const std::size_t bytes = std::size_t{2} * l2_bytes;
    if (!flush_buffer_) flush_buffer_ = allocate(bytes);
    WG_CUDA(cudaMemsetAsync(flush_buffer_.get(), 0, bytes, stream_.get()));
  }

  template <class Enqueue>
  double timed(Cache cache, const Enqueue& enqueue_work) {
    if (cache == Cache::Flushed) enqueue_flush();
    // The GPU waits while the host queues the work, so the host's launch cost is not timed.
    enqueue_wait(0.05);
    WG_CUDA(cudaEventRecord(start_.get(), stream_.get()));
    enqueue_work();
    WG_CUDA(cudaEventRecord(stop_.get(), stream_.get()));
    WG_CUDA(cudaEventSynchronize(stop_.get()));
    float elapsed_ms = 0;
    WG_CUDA(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()));
    return elapsed_ms;
  }

  Card card_ = read_card();
  Stream stream_ = make_stream();
  Event start_ = make_event();
  Event stop_ = make_event();
  Allocation flush_buffer_;
};

}  // namespace

OpenedDevice open_device() {
  using State = CudaSetup::State;
  OpenedDevice opened;
  CudaSetup& setup = opened.setup;
  setup.toolkit_version = CUDART_VERSION;
  try {
    WG_CUDA(cudaDriverGetVersion(&setup.driver_version));
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (setup.driver_version == 0) {
      setup.state = State::NoDriver;
    } else if (status == cudaErrorInsufficientDriver) {
      setup.state = State::OldDriver;
    } else if (status == cudaErrorNoDevice) {
      setup.state = State::NoDevice;
    } else {
      WG_CUDA(status);
      opened.device = std::make_unique<CudaDevice>();
      setup.state = State::Ready;
    }
  } catch (const GpuError& error) {
    setup.state = State::Failed;
    setup.detail = error.what();
  }
  return opened;
}

}  // namespace wg
