#include "emulator/emulator.hpp"

namespace wg {

Emulation emulate(const Plan& plan, Extent size, int threads, const std::stop_token& stop) {
  Emulation result;
  result.damage.assign(size.area(), Damage::Unwritten);
  for (const Launch& launch : plan) {
    const Extent grid = launch.shape.grid;
    const auto blocks = static_cast<int>(grid.area());
#pragma omp parallel num_threads(threads)
    {
      std::vector<Fault> faults;
#pragma omp for schedule(guided)
      for (int i = 0; i < blocks; ++i) {
        if (stop.stop_requested()) continue;
        run_block(launch, {i % grid.width, i / grid.width}, {nullptr, &faults, result.damage});
      }
#pragma omp critical
      for (const Fault& fault : faults) merge_fault(result.faults, fault);
    }
  }
  return result;
}

}  // namespace wg
