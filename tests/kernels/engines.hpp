// Runs a variant on one engine with its output poisoned first, or in the emulator with every check.
#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "core/text.hpp"
#include "gpu/runner.hpp"
#include "observers/check.hpp"
#include "support/plans.hpp"
#include "support/reference.hpp"

namespace wg {

constexpr Texel poison = 0x7f7f7f7f;

/// What a filter's own loop reads.
inline ContentsPtr cpu_input_of(const Filter& filter, const Problem& problem,
                                const reference::Bytes& rgba) {
  return picture_data_of(problem.size, rgba).as(filter.cpu_input, problem.params);
}

/// Parametrised by "emulator", "gpu" or "cpu".
class OnEngine : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "gpu") return;
    gpu_ = open_device();
    if (!gpu_.device) GTEST_SKIP() << "no GPU: " << gpu_.setup.explanation();
    runner_ = gpu_.device->local_runner();
  }

  /// Calls `check(variant, output)` for each variant (or `only` one) at each block that it takes.
  template <class Check>
  void run_all(const std::string& filter_name, Problem problem, const reference::Bytes& rgba,
               const std::vector<Dim3>& blocks, const Check& check, const std::string& only = "") {
    const Filter& filter = *find_filter(filter_name);
    problem.params = resolve(filter.params, problem.params);
    SCOPED_TRACE("size " + to_text(problem.size));
    if (GetParam() == "cpu") {
      const ContentsPtr input = cpu_input_of(filter, problem, rgba);
      const KernelPlan plan = *plan_kernel(*filter.variants[0].file, {problem});
      for (const int threads : {1, 3}) {
        std::vector<Texel> output(plan.result_buffer().bytes() / sizeof(Texel), poison);
        filter.cpu(problem, {input ? input->bytes().data() : nullptr, output.data(), threads});
        check("cpu", output);
      }
      return;
    }
    const PictureData picture = picture_data_of(problem.size, rgba);
    for (const Variant& variant : filter.variants) {
      if (!only.empty() && variant.name != only) continue;
      for (const Dim3 block : blocks) {
        SCOPED_TRACE(variant.name + " in blocks of " + to_text(block));
        const KernelPlan plan = *plan_kernel(*variant.file, {problem, picture, block});
        EXPECT_TRUE(plan.refusal.empty() || variant.name == "shared-tile" ||
                    variant.name == "row-per-block");
        if (plan.refusal.empty()) check(variant.name, run(plan));
        if (!variant.takes_block()) break;
      }
    }
  }

 private:
  std::vector<Texel> run(const Plan& plan) {
    std::vector<Texel> output(plan.result_buffer().bytes() / sizeof(Texel));
    const std::size_t bytes = output.size() * sizeof(Texel);
    if (runner_) {
      runner_->run(plan, {.fill = poison & 0xffU});
      gpu_.device->copy(output.data(), runner_->result(), bytes);
      return output;
    }
    DeviceMemory memory(plan);
    for (const Finding& fault : check_plan(plan, memory).faults) ADD_FAILURE() << to_text(fault);
    std::memcpy(output.data(), memory.buffer(plan.result).data(), bytes);
    return output;
  }

  OpenedDevice gpu_;
  std::unique_ptr<Runner> runner_;
};

inline int channel(Texel texel, int index) {
  return static_cast<int>(texel >> (8 * index) & 255);
}

}  // namespace wg
