#pragma once

#include <atomic>
#include <cstring>

#include "session/frames.hpp"

namespace wg {

/// What a `FakeDevice` has done, and how it is to behave.
struct Ledger {
  std::atomic<int> allocations = 0;
  std::atomic<int> copies = 0;
  std::atomic<int> runs = 0;
  std::atomic<int> child_runs = 0;
  std::atomic<double> run_ms = 1;
  std::atomic<double> clock_mhz = 1000;
  std::atomic<bool> runs_kernels = true;
  std::atomic<bool> child_crashes = false;
  std::atomic<bool> is_usable = true;
  std::atomic<bool> pins = true;
  /// Called before each run, and may throw.
  std::atomic<void (*)()> before_run = nullptr;
};

class FakeRunner final : public Runner {
 public:
  FakeRunner(Ledger& ledger, bool is_child) : ledger_(ledger), is_child_(is_child) {}

  RunResult run(const Plan& plan, const RunOptions& options) override {
    ++(is_child_ ? ledger_.child_runs : ledger_.runs);
    if (const auto before = ledger_.before_run.load()) before();
    if (is_child_ && ledger_.child_crashes) throw LaunchError("The kernel trapped.");
    DeviceMemory memory(plan);
    const std::span<std::byte> result = memory.buffer(plan.result);
    if (options.fill && !plan.result_buffer().contents)
      std::ranges::fill(result, std::byte{*options.fill});
    if (ledger_.runs_kernels) emulate(plan, plan.passes(), memory, {});
    result_.assign(result.begin(), result.end());
    if (options.result_to != nullptr) std::memcpy(options.result_to, result.data(), result.size());
    return {ledger_.run_ms};
  }
  const void* result() const override { return result_.data(); }
  std::vector<KernelFacts> kernel_facts(const Plan& plan) override {
    return std::vector(plan.launches.size(), KernelFacts{{32}, 8});
  }
  std::vector<BlockStamp> stamp(const Plan& plan, int pass,
                                const RunOptions& /*options*/) override {
    return std::vector<BlockStamp>(plan.launches.at(pass).grid.count());
  }
  void release() override {}

 private:
  Ledger& ledger_;
  bool is_child_;
  Elements result_;
};

/// A GPU made of host memory and the emulator. Its times are whatever the ledger says.
class FakeDevice final : public Device {
 public:
  explicit FakeDevice(Ledger& ledger) : ledger_(ledger) {}
  const Card& card() const override { return card_; }
  bool is_usable() override { return ledger_.is_usable; }

  GpuAllocation allocate(std::size_t bytes) override {
    if (bytes > std::size_t{100} << 20) throw GpuError(GpuError::Kind::OutOfMemory, "full");
    ++ledger_.allocations;
    return {std::calloc(bytes, 1), std::free};
  }
  GpuAllocation allocate_pinned(std::size_t bytes) override {
    if (!ledger_.pins) throw GpuError(GpuError::Kind::Other, "not permitted");
    return {std::calloc(bytes, 1), std::free};
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    std::memset(memory, byte, bytes);
  }
  double copy(void* to, const void* from, std::size_t bytes, Cache /*cache*/) override {
    ++ledger_.copies;
    std::memcpy(to, from, bytes);
    return 1;
  }
  std::unique_ptr<Runner> local_runner() override {
    return std::make_unique<FakeRunner>(ledger_, false);
  }
  std::unique_ptr<Runner> child_runner() override {
    return std::make_unique<FakeRunner>(ledger_, true);
  }
  Drawn draw(const Buffer& result, const Layout& layout, const void* elements,
             void* pixels) override {
    return draw_result(
        result, layout,
        {static_cast<const std::byte*>(elements), static_cast<std::size_t>(result.bytes())},
        static_cast<Texel*>(pixels));
  }
  double time_wait(double wait_ms) override { return wait_ms; }
  double measure_clock_mhz() override { return ledger_.clock_mhz; }
  double measure_gflops() override { return 1; }
  void crash() override {
    ledger_.is_usable = false;
    throw GpuError(GpuError::Kind::Other, "an illegal access");
  }

 private:
  Ledger& ledger_;
  Card card_{"fake", 9, 0, 2, 2048, 32, 65536, 0, 65536, 0, 1000};
};

inline OpenedDevice open_fake(Ledger& ledger) {
  return {{CudaSetup::State::Ready}, std::make_unique<FakeDevice>(ledger)};
}

class FakeScreen final : public Screen {
 public:
  Target lend(Extent size, bool wants_interop) override {
    spare_.assign(size.area(), 0);
    return {spare_.data(), wants_interop};
  }
  bool take_back(std::optional<Layer> layer) override {
    if (layer) spare_.swap(pixels[*layer]);
    deliveries += layer ? 1 : 0;
    return true;
  }
  void clear(Layer layer) override { pixels.erase(layer); }

  std::map<Layer, std::vector<Texel>> pixels;
  int deliveries = 0;

 private:
  std::vector<Texel> spare_;
};

}  // namespace wg
