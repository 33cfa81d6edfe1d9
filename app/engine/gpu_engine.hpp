#pragma once

#include "engine/engine.hpp"
#include "engine/host.hpp"
#include "gpu/runner.hpp"

namespace wg {

/// Moving one job's input up and its result down.
struct Transfers {
  double upload_pageable_ms = 0;
  double download_pageable_ms = 0;
  double upload_pinned_ms = 0;
  double download_pinned_ms = 0;

  double pageable_ms() const { return upload_pageable_ms + download_pageable_ms; }
  double pinned_ms() const { return upload_pinned_ms + download_pinned_ms; }
};

/// What the card can do at best.
struct Ceilings {
  double copy_gb_s = 0;  ///< bytes read and written by a copy too large for the L2 cache
  double gflops = 0;
};

/// How fast the SMs are running, against the card's usual top.
struct ClockReading {
  double mhz = 0;  ///< 0 where it has not been read
  int full_mhz = 0;

  /// Cards run a tenth or so under their top for heat, and far under it when they idle.
  bool is_low() const { return mhz > 0 && mhz < 0.75 * full_mhz; }
  std::string warning() const;
};

/// Runs built-in kernels in this process, and users' kernels in a child. Every call may throw
/// `GpuError`, and for a user's kernel `LaunchError`.
class GpuEngine final : public TimedEngine {
 public:
  explicit GpuEngine(Device& device) : device_(device) {}

  Rendered render(const Job& job, Target target, const RunControl& control) override;
  Rendered compute(const Job& job, const RunControl& control) override;
  double sample_ms(const Job& job, Cache cache, const std::stop_token& stop) override;

  std::vector<KernelFacts> kernel_facts(const Job& job);
  std::vector<BlockStamp> stamp(const Job& job, int pass, const std::stop_token& stop);
  /// This and the ceilings are measured once, for one size and for the card.
  Transfers transfers(const Job& job);
  const Ceilings& ceilings();
  ClockReading read_clock() { return {device_.measure_clock_mhz(), device_.card().clock_mhz}; }
  void release();

 private:
  struct Slab {
    GpuAllocation memory;
    std::size_t bytes = 0;
  };

  Runner& runner_for(const Job& job);
  RunResult run(const Job& job, const RunOptions& options);
  void* reserve(Slab& slab, std::size_t bytes, bool pinned);
  /// Null where the system will not pin that much.
  void* reserve_pinned(std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);
  std::shared_ptr<const Elements> download_result(const Job& job);

  Device& device_;
  std::unique_ptr<Runner> local_;
  std::unique_ptr<Runner> child_;
  Slab pixels_;  ///< of a drawing that goes to the host
  Slab pinned_;
  std::size_t unpinnable_bytes_ = SIZE_MAX;  ///< the least that has failed
  std::string warm_key_;
  Clock::time_point last_run_;
  std::map<std::pair<std::int64_t, std::int64_t>, Transfers> transfers_;  ///< by bytes up and down
  std::optional<Ceilings> ceilings_;
};

}  // namespace wg
