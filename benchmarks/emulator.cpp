// The emulator's speed on one core, in CPU time: the best of several runs of a built-in kernel.
#include <fmt/format.h>

#include <ctime>

#include "observers/check.hpp"
#include "observers/counter.hpp"
#include "platform/child.hpp"
#include "support/plans.hpp"

namespace wg {
namespace {

constexpr int runs = 25;

template <class Work>
double best_ns(Work work) {
  double best = std::numeric_limits<double>::max();
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

void measure(const char* title, const Plan& plan) {
  DeviceMemory memory(plan);
  const PreparedLaunch launch(plan, 0, memory);
  const auto ns_per_thread = [&](Observer&& observer) {
    const std::array observers{&observer};
    const std::int64_t threads = launch.launch().grid.count() * launch.launch().block.count();
    return best_ns([&] { run_launch(launch, observers); }) / static_cast<double>(threads);
  };
  const double first_block_ns = best_ns([&] {
    DeviceMemory fresh(plan);
    Observer none;
    BlockRunner(PreparedLaunch(plan, 0, fresh)).run({0, 0, 0}, none);
  });
  fmt::print("{:<28} {:>10.1f} {:>10.1f} {:>16.0f}\n", title, ns_per_thread(Observer()),
             ns_per_thread(Counter(launch)), first_block_ns / 1000);
}

/// What a program pays for each of its launches, beside its threads' own work.
void measure_checked_launch(const Plan& plan) {
  constexpr int launches = 200;
  DeviceMemory memory(plan);
  const double ns = best_ns([&] {
    for (int i = 0; i < launches; ++i) check_launch(PreparedLaunch(plan, 0, memory));
  });
  fmt::print("A checked launch of {} threads takes {:.1f} µs.\n", plan.launches[0].block.count(),
             ns / launches / 1000);
}

}  // namespace
}  // namespace wg

int main(int argc, char** argv) try {
  using namespace wg;
  if (child_role(argc, argv) == compiler_role) return serve_compiler();
  fmt::print("{:<28} {:>10} {:>10} {:>16}\n", "ns per thread", "plain", "counting",
             "first block, µs");
  const KernelFile& gray = file_of_variant("grayscale", "pixel");
  measure("grayscale, 16x16", plan_of(gray, Extent{1920, 1080}, Dim3{16, 16}));
  measure("grayscale, 1x1", plan_of(gray, Extent{640, 360}, Dim3{1, 1}));
  const Params window{{{"kernel-size", 31}}};
  measure("31x31 shared tile, 16x16",
          plan_of(file_of_variant("log", "shared-tile"), Extent{320, 192}, Dim3{16, 16}, window));
  for (const int rows : {2, 16})
    measure_checked_launch(plan_of(gray, Extent{16, rows}, Dim3{16, rows}));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
