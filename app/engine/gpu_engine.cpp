#include "engine/gpu_engine.hpp"

#include "core/text.hpp"
#include "engine/statistics.hpp"

namespace wg {
namespace {

double median_copy_ms(Device& device, void* to, const void* from, std::size_t bytes, int samples) {
  if (bytes == 0) return 0;
  device.copy(to, from, bytes);
  std::vector<double> times_ms(samples);
  for (double& time_ms : times_ms) time_ms = device.copy(to, from, bytes);
  return summarize(times_ms).median_ms;
}

/// A child gets many times what its launch should take, and never under the usual patience.
RunOptions options_for(const Job& job, const std::stop_token& stop) {
  return {.patience_ms = std::max(RunOptions{}.patience_ms, 10 * job.trial.expected_ms),
          .stop = stop};
}

Rendered rendered_from(RunResult run) {
  return {.engine = EngineKind::Gpu,
          .printed = std::move(run.printed),
          .printed_too_much = run.printed_too_much};
}

}  // namespace

std::string ClockReading::warning() const {
  return "The GPU's clock is low: " + fixed(mhz, 0) + " of " + std::to_string(full_mhz) + " MHz";
}

Rendered GpuEngine::render(const Job& job, Target target, const RunControl& control) {
  const bool is_texels = job.layout.drawing == Drawing::Texels;
  RunOptions options = options_for(job, control.stop);
  if (is_texels && target.on_device && job.is_trusted()) options.result_to = target.pixels;
  Rendered rendered = rendered_from(run(job, options));
  if (options.result_to != nullptr) return rendered;

  const std::size_t bytes = job.layout.size.area() * sizeof(Texel);
  const void* pixels = runner_for(job).result();
  if (!is_texels) {
    void* drawing = target.on_device ? target.pixels : reserve(pixels_, bytes, false);
    rendered.drawn = device_.draw(job.plan.result_buffer(), job.layout, pixels, drawing);
    pixels = drawing;
  }
  if (!target.on_device) {
    download(target.pixels, pixels, bytes);
  } else if (is_texels) {
    device_.copy(target.pixels, pixels, bytes);
  }
  if (keeps_elements(job.layout, job.plan.result_buffer().bytes()))
    rendered.elements = download_result(job);
  return rendered;
}

Rendered GpuEngine::compute(const Job& job, const RunControl& control) {
  RunOptions options = options_for(job, control.stop);
  options.fill = control.fill;
  Rendered rendered = rendered_from(run(job, options));
  rendered.elements = download_result(job);
  return rendered;
}

double GpuEngine::sample_ms(const Job& job, Cache cache, const std::stop_token& stop) {
  RunOptions options = options_for(job, stop);
  // A card that has idled is woken by a burst of the same launch.
  constexpr double idle_ms = 5;
  constexpr double burst_ms = 2;
  const bool has_idled = ms_since(last_run_) > idle_ms;
  if (warm_key_ != job.key || (has_idled && job.trial.expected_ms < slow_launch_ms)) {
    const auto start = Clock::now();
    do {
      run(job, options);
    } while (has_idled && ms_since(start) < burst_ms);
  }
  options.cache = cache;
  return run(job, options).kernel_ms;
}

std::vector<KernelFacts> GpuEngine::kernel_facts(const Job& job) {
  return runner_for(job).kernel_facts(job.plan);
}

std::vector<BlockStamp> GpuEngine::stamp(const Job& job, int pass, const std::stop_token& stop) {
  warm_key_.clear();
  return runner_for(job).stamp(job.plan, pass, options_for(job, stop));
}

Transfers GpuEngine::transfers(const Job& job) {
  constexpr std::size_t most_kept = 8;
  const std::pair sizes{job.input_bytes(), job.plan.result_buffer().bytes()};
  if (const auto known = transfers_.find(sizes); known != transfers_.end()) return known->second;
  if (transfers_.size() == most_kept) transfers_.clear();
  warm_key_.clear();
  const auto [up, down] = sizes;
  const std::size_t bytes = std::max(up, down);
  const int samples = bytes > std::size_t{64} << 20 ? 1 : 5;
  const GpuAllocation on_device = device_.allocate(bytes);
  void* pinned = reserve_pinned(bytes);
  if (pinned == nullptr)
    throw GpuError(GpuError::Kind::OutOfMemory, "host memory cannot be pinned");
  std::vector<std::byte> pageable(bytes);
  return transfers_[sizes] = {
             median_copy_ms(device_, on_device.get(), pageable.data(), up, samples),
             median_copy_ms(device_, pageable.data(), on_device.get(), down, samples),
             median_copy_ms(device_, on_device.get(), pinned, up, samples),
             median_copy_ms(device_, pinned, on_device.get(), down, samples)};
}

const Ceilings& GpuEngine::ceilings() {
  // Each end is four times the L2 cache, or as near to that as there is room for.
  const std::size_t least_bytes = std::max<std::size_t>(device_.card().l2_bytes, 16 << 20);
  for (std::size_t bytes = 4 * least_bytes; !ceilings_; bytes /= 2) {
    try {
      const GpuAllocation from = device_.allocate(bytes);
      const GpuAllocation to = device_.allocate(bytes);
      warm_key_.clear();
      ceilings_ = {2e-6 * static_cast<double>(bytes) /
                       median_copy_ms(device_, to.get(), from.get(), bytes, 15),
                   device_.measure_gflops()};
    } catch (const GpuError& error) {
      if (error.kind != GpuError::Kind::OutOfMemory || bytes <= least_bytes) throw;
    }
  }
  return *ceilings_;
}

void GpuEngine::release() {
  pixels_ = {};
  pinned_ = {};
  unpinnable_bytes_ = SIZE_MAX;
  warm_key_.clear();
  child_.reset();
  local_.reset();
}

Runner& GpuEngine::runner_for(const Job& job) {
  std::unique_ptr<Runner>& runner = job.is_trusted() ? local_ : child_;
  if (!runner) runner = job.is_trusted() ? device_.local_runner() : device_.child_runner();
  return *runner;
}

RunResult GpuEngine::run(const Job& job, const RunOptions& options) {
  warm_key_.clear();
  RunResult result = runner_for(job).run(job.plan, options);
  last_run_ = Clock::now();
  if (options.result_to == nullptr) warm_key_ = job.key;
  return result;
}

void* GpuEngine::reserve(Slab& slab, std::size_t bytes, bool pinned) {
  constexpr std::size_t spare_bytes = std::size_t{4} << 20;
  if (slab.bytes < bytes || slab.bytes > 2 * bytes + spare_bytes) {
    slab = {};
    slab = {pinned ? device_.allocate_pinned(bytes) : device_.allocate(bytes), bytes};
  }
  return slab.memory.get();
}

void* GpuEngine::reserve_pinned(std::size_t bytes) {
  if (bytes >= unpinnable_bytes_) return nullptr;
  try {
    return reserve(pinned_, bytes, true);
  } catch (const GpuError&) {
    if (!device_.is_usable()) throw;
    unpinnable_bytes_ = bytes;
    return nullptr;
  }
}

void GpuEngine::download(void* to, const void* from, std::size_t bytes) {
  void* pinned = reserve_pinned(bytes);
  device_.copy(pinned != nullptr ? pinned : to, from, bytes);
  if (pinned != nullptr) copy_in_parallel(to, pinned, bytes);
}

std::shared_ptr<const Elements> GpuEngine::download_result(const Job& job) {
  auto elements = std::make_shared<Elements>(job.plan.result_buffer().bytes());
  device_.copy(elements->data(), runner_for(job).result(), elements->size());
  return elements;
}

}  // namespace wg
