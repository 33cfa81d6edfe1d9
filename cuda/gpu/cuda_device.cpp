#include <fmt/core.h>

#include <algorithm>

#include "gpu/cuda_painter.hpp"
#include "gpu/cuda_runners.hpp"

namespace wg {
namespace {

bool is_pageable(const void* memory) {
  unsigned type = 0;
  return driver().cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        address_of(memory)) != CUDA_SUCCESS;
}

class CudaDevice final : public Device {
 public:
  // The first launch shows that the card runs this program's code.
  CudaDevice() { time_wait(0); }

  const Card& card() const override { return stream_.card(); }

  bool is_usable() override {
    try {
      stream_.context().make_current();
    } catch (const GpuError&) {
      return false;
    }
    return stream_.is_usable();
  }

  GpuAllocation allocate(std::size_t bytes) override { return stream_.context().allocate(bytes); }

  GpuAllocation allocate_pinned(std::size_t bytes) override {
    return stream_.context().allocate_pinned(bytes);
  }

  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    stream_.context().make_current();
    stream_.fill(memory, byte, bytes);
    stream_.finish();
  }

  double copy(void* to, const void* from, std::size_t bytes, Cache cache) override {
    stream_.context().make_current();
    const bool blocks_host = is_pageable(to) || is_pageable(from);
    return stream_.timed(
        cache, [&] { stream_.copy(to, from, bytes); },
        blocks_host ? Stream::Hold::No : Stream::Hold::Yes);
  }

  std::unique_ptr<Runner> local_runner() override { return make_local_runner(stream_); }
  std::unique_ptr<Runner> child_runner() override { return make_child_runner(stream_); }

  Drawn draw(const Buffer& result, const Layout& layout, const void* elements,
             void* pixels) override {
    stream_.context().make_current();
    if (layout.drawing == Drawing::Plot) return draw_on_host(result, layout, elements, pixels);
    if (layout.drawing == Drawing::Texels) {
      if (pixels != elements) copy_and_finish(pixels, elements, layout.elements * sizeof(Texel));
      return {};
    }
    if (!painter_) painter_.emplace(stream_);
    return painter_->draw_matrix(result, layout, elements, static_cast<Texel*>(pixels));
  }

  double time_wait(double wait_ms) override {
    const auto wait_ns = static_cast<unsigned long long>(wait_ms * 1e6);
    return time_probe("wait", 1, 1, wait_ns);
  }

  double measure_gflops() override {
    constexpr int threads = 256;
    constexpr int per_thread = 16384;
    const int blocks = card().sms * 32;
    float* never_written = nullptr;
    double best_ms = 1e9;
    for (int run = 0; run < 5; ++run) {
      best_ms =
          std::min(best_ms, time_probe("multiply_add", blocks, threads, per_thread, never_written));
    }
    return 2e-6 * per_thread * blocks * threads / best_ms;
  }

  double measure_clock_mhz() override {
    constexpr long long cycles = 400'000;  // long enough to hide the launch's own time
    return cycles / (1000 * time_probe("count_cycles", 1, 1, cycles));
  }

  void crash() override { time_probe("trap", 1, 1); }

 private:
  template <class... Arguments>
  double time_probe(const char* name, int blocks, int threads, Arguments... arguments) {
    stream_.context().make_current();
    CUfunction kernel = stream_.probe(name);
    return stream_.timed(Cache::Warm,
                         [&] { stream_.launch_with(kernel, blocks, threads, 0, arguments...); });
  }

  void copy_and_finish(void* to, const void* from, std::size_t bytes) {
    stream_.copy(to, from, bytes);
    stream_.finish();
  }

  Drawn draw_on_host(const Buffer& result, const Layout& layout, const void* elements,
                     void* pixels) {
    host_elements_.resize(result.bytes());
    host_pixels_.resize(layout.size.area());
    copy_and_finish(host_elements_.data(), elements, host_elements_.size());
    const Drawn drawn = draw_result(result, layout, host_elements_, host_pixels_.data());
    copy_and_finish(pixels, host_pixels_.data(), host_pixels_.size() * sizeof(Texel));
    // Fresh pages cost more than the copy, but a very large result is not worth keeping them for.
    constexpr std::size_t most_kept_bytes = std::size_t{64} << 20;
    if (host_elements_.size() > most_kept_bytes) host_elements_ = std::vector<std::byte>();
    return drawn;
  }

  Stream stream_;
  std::optional<DevicePainter> painter_;
  std::vector<std::byte> host_elements_;
  std::vector<Texel> host_pixels_;
};

CudaSetup::State state_after(CUresult status) {
  using State = CudaSetup::State;
  if (status == CUDA_ERROR_STUB_LIBRARY) return State::NoDriver;
  if (status == CUDA_ERROR_NO_DEVICE) return State::NoDevice;
  return State::Failed;
}

}  // namespace

OpenedDevice open_device() {
  using State = CudaSetup::State;
  OpenedDevice opened{{.state = State::NoDriver, .toolkit_version = CUDA_VERSION}};
  CudaSetup& setup = opened.setup;
  if (!driver().is_found) return opened;
  try {
    setup.driver_version = driver_version();
    // The card comes first: where it is too old, a newer driver is no cure.
    const Card card = read_card();
    if (card.arch() < oldest_arch) {
      setup.state = State::OldCard;
      setup.detail = fmt::format("{} (sm_{})", card.name, card.arch());
    } else if (setup.driver_version / 1000 < setup.toolkit_version / 1000) {
      setup.state = State::OldDriver;
    } else {
      opened.device = std::make_unique<CudaDevice>();
      setup.state = State::Ready;
    }
  } catch (const DriverError& error) {
    setup.state = state_after(error.status);
    setup.detail = error.what();
  } catch (const LaunchError& error) {
    setup.state = State::NoCode;
    setup.detail = error.what();
  } catch (const GpuError& error) {
    setup.state = State::Failed;
    setup.detail = error.what();
  }
  return opened;
}

}  // namespace wg
