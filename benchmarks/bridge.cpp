// Runs and times a filter on the caller's buffers, for product.py.
#include <chrono>
#include <utility>

#include "filters/registry.hpp"
#include "gpu/runner.hpp"
#include "planning/planner.hpp"

namespace wg {

/// product.py lays out the same fields.
struct BridgeRequest {
  const char* filter;
  const char* variant;  ///< or "cpu" for the filter's own loop, or "copy" for a device copy
  const void* input;
  const void* second_input;  ///< for a matrix product
  void* output;
  int width;
  int height;
  double sigma;
  int kernel_size;  ///< 0 for a filter that has none
  int floats;
  int threads;
};

namespace {

Problem problem_of(const BridgeRequest& request, const Filter& filter) {
  Params params;
  if (request.kernel_size != 0) {
    params = {{{"kernel-size", request.kernel_size}, {"sigma", request.sigma}}};
  }
  return {resolve(filter.params, params),
          {request.width, request.height},
          request.floats != 0 ? Output::Floats : Output::Pixels};
}

void time_on_cpu(const BridgeRequest& request, const Filter& filter, std::span<double> times_ms) {
  const Problem problem = problem_of(request, filter);
  for (double& time_ms : times_ms) {
    const auto start = std::chrono::steady_clock::now();
    filter.cpu(problem, {request.input, static_cast<Texel*>(request.output), request.threads});
    const auto end = std::chrono::steady_clock::now();
    time_ms = std::chrono::duration<double, std::milli>(end - start).count();
  }
}

void time_on_gpu(const BridgeRequest& request, const Filter& filter, std::span<double> times_ms) {
  const OpenedDevice opened = open_device();
  Device* device = opened.device.get();
  if (device == nullptr) throw std::runtime_error(opened.setup.explanation());
  Problem problem = problem_of(request, filter);
  problem.sm_count = device->card().sms;
  if (std::string_view(request.variant) == "copy") {
    const std::size_t bytes = problem.size.area() * sizeof(Texel);
    for (double& time_ms : times_ms) time_ms = device->copy(request.output, request.input, bytes);
    return;
  }
  const Variant* variant = find_variant(filter, request.variant);
  if (variant == nullptr) throw std::runtime_error("no such variant");
  KernelPlan plan = *plan_kernel(*variant->file, {problem, PictureData(problem.size, nullptr)});
  const void* next_input = request.input;
  for (Buffer& buffer : plan.buffers) {
    if (!buffer.contents || buffer.rows == 0) continue;
    const void* input = std::exchange(next_input, request.second_input);
    buffer.contents = std::make_shared<Contents>(buffer.bytes(), [=](std::span<std::byte> to) {
      device->copy(to.data(), input, to.size());
    });
    buffer.contents->bytes();
  }
  const std::unique_ptr<Runner> runner = device->local_runner();
  for (double& time_ms : times_ms)
    time_ms = runner->run(plan, {.result_to = request.output}).kernel_ms;
}

}  // namespace

/// Fills `times_ms` with the times of `runs` runs. Returns null, or what went wrong.
extern "C" const char* warpglass_time(const BridgeRequest* request, double* times_ms, int runs) {
  thread_local std::string failure;
  try {
    const Filter* filter = find_filter(request->filter);
    if (filter == nullptr) throw std::runtime_error("no such filter");
    const auto time = std::string_view(request->variant) == "cpu" ? time_on_cpu : time_on_gpu;
    time(*request, *filter, {times_ms, static_cast<std::size_t>(runs)});
    return nullptr;
  } catch (const std::exception& error) {
    failure = error.what();
    return failure.c_str();
  }
}

}  // namespace wg
