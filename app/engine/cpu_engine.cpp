#include "engine/cpu_engine.hpp"

#include "engine/host.hpp"

namespace wg {

Rendered CpuEngine::render(const Job& job, Target target, const RunControl& control) {
  // A mapped GL buffer is slow to read, and must not show a cancelled frame: it gets a copy.
  run(job, own_output(job), cpu_threads(), control.stop);
  Rendered result{EngineKind::Cpu};
  if (control.stop.stop_requested()) return result;
  result.drawn = draw_result(job.plan.result_buffer(), job.layout, output_,
                             static_cast<Texel*>(target.pixels));
  if (keeps_elements(job.layout, std::ssize(output_))) {
    result.elements = std::make_shared<Elements>(output_.begin(), output_.end());
  }
  return result;
}

Rendered CpuEngine::compute(const Job& job, const RunControl& control) {
  auto elements =
      std::make_shared<Elements>(job.plan.result_buffer().bytes(), std::byte{control.fill});
  run(job, elements->data(), cpu_threads(), control.stop);
  warm_key_.clear();
  return {.engine = EngineKind::Cpu, .elements = std::move(elements)};
}

double CpuEngine::sample_ms(const Job& job, Cache cache, const std::stop_token& stop) {
  return sample_ms(job, cpu_threads(), cache, stop);
}

double CpuEngine::sample_ms(const Job& job, int threads, Cache cache, const std::stop_token& stop) {
  constexpr double long_run_ms = 200;  // against which a cold start is lost in the noise
  std::byte* output = own_output(job);
  if (warm_key_ != job.key) {
    const double cold_ms = run(job, output, threads, stop);
    if (cold_ms > long_run_ms) return cold_ms;
  }
  if (cache == Cache::Flushed) {
    cache_filler_.resize(std::size_t{256} << 20);
    const std::size_t half = cache_filler_.size() / 2;
    copy_in_parallel(cache_filler_.data(), cache_filler_.data() + half, half);
  }
  return run(job, output, threads, stop);
}

double CpuEngine::run(const Job& job, void* output, int threads, const std::stop_token& stop) {
  const CpuRun run{job.cpu_input ? job.cpu_input->bytes().data() : nullptr,
                   static_cast<Texel*>(output), threads, stop};
  const auto start = Clock::now();
  job.reference()->cpu(job.problem, run);
  const double time_ms = ms_since(start);
  warm_key_ = job.key;
  return time_ms;
}

std::byte* CpuEngine::own_output(const Job& job) {
  const std::int64_t bytes = job.plan.result_buffer().bytes();
  if (std::ssize(output_) != bytes) {
    output_ = std::vector<std::byte>();
    output_.resize(bytes);
  }
  return output_.data();
}

}  // namespace wg
