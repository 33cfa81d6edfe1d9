#include "engine/injection.hpp"

#include <algorithm>
#include <cstdlib>

#include "gpu/runner.hpp"
#include "scene/values.hpp"

namespace wg {
namespace {

/// Fails through its device. `real` is null where that is a stand-in.
class FailingRunner final : public Runner {
 public:
  FailingRunner(Device& device, Injection injection, std::unique_ptr<Runner> real)
      : device_(device), injection_(injection), real_(std::move(real)) {}

  RunResult run(const Plan& plan, const RunOptions& options) override {
    constexpr int good_launches = 20;
    if (injection_ == Injection::Fatal && ++launches_ > good_launches) device_.crash();
    return real().run(plan, options);
  }
  const void* result() const override { return real_->result(); }
  std::vector<KernelFacts> kernel_facts(const Plan& plan) override {
    return real().kernel_facts(plan);
  }
  std::vector<BlockStamp> stamp(const Plan& plan, int pass, const RunOptions& options) override {
    return real().stamp(plan, pass, options);
  }
  void release() override {
    if (real_) real_->release();
  }

 private:
  Runner& real() {
    if (!real_ || injection_ == Injection::OutOfMemory) device_.allocate(1);
    return *real_;
  }

  Device& device_;
  Injection injection_;
  std::unique_ptr<Runner> real_;
  int launches_ = 0;
};

class FailingDevice final : public Device {
 public:
  FailingDevice(std::unique_ptr<Device> real, Injection injection)
      : real_(std::move(real)), injection_(injection) {}

  const Card& card() const override { return real_ ? real_->card() : stand_in_; }
  bool is_usable() override {
    return real_ ? real_->is_usable() : injection_ == Injection::OutOfMemory;
  }
  GpuAllocation allocate(std::size_t bytes) override {
    constexpr std::size_t more_than_any_card = std::size_t{1} << 44;
    return real().allocate(injection_ == Injection::OutOfMemory ? more_than_any_card : bytes);
  }
  std::unique_ptr<Runner> local_runner() override {
    return std::make_unique<FailingRunner>(*this, injection_,
                                           real_ ? real_->local_runner() : nullptr);
  }
  std::unique_ptr<Runner> child_runner() override {
    return std::make_unique<FailingRunner>(*this, injection_,
                                           real_ ? real_->child_runner() : nullptr);
  }
  void crash() override { real().crash(); }

  GpuAllocation allocate_pinned(std::size_t bytes) override {
    return real().allocate_pinned(bytes);
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    real().fill(memory, byte, bytes);
  }
  double copy(void* to, const void* from, std::size_t bytes, Cache cache) override {
    return real().copy(to, from, bytes, cache);
  }
  Drawn draw(const Buffer& result, const Layout& layout, const void* elements,
             void* pixels) override {
    return real().draw(result, layout, elements, pixels);
  }
  double time_wait(double wait_ms) override { return real().time_wait(wait_ms); }
  double measure_clock_mhz() override { return real().measure_clock_mhz(); }
  double measure_gflops() override { return real().measure_gflops(); }

 private:
  Device& real() {
    if (real_) return *real_;
    throw GpuError(
        injection_ == Injection::OutOfMemory ? GpuError::Kind::OutOfMemory : GpuError::Kind::Other,
        "a failure injected by WARPGLASS_INJECT");
  }

  std::unique_ptr<Device> real_;
  Injection injection_;
  Card stand_in_{"stand-in for injected failures", 9, 0, 1, 2048, 32, 48 * 1024};
};

}  // namespace

Injection injection_from_environment() {
  const ParamSpec spec{.name = "WARPGLASS_INJECT",
                       .initial = std::string(),
                       .choices = {"none", "out-of-memory", "registration", "fatal"}};
  const char* text = std::getenv(spec.name.c_str());
  if (text == nullptr || *text == '\0') return Injection::None;
  return static_cast<Injection>(index_in(spec.choices, parse_value(spec, text)));
}

OpenedDevice inject(OpenedDevice opened, Injection injection) {
  if (injection != Injection::None) {
    opened.device = std::make_unique<FailingDevice>(std::move(opened.device), injection);
  }
  return opened;
}

OpenedDevice open_machine_device() {
  return inject(open_device(), injection_from_environment());
}

}  // namespace wg
