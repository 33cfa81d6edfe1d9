#include "trace/thread_work.hpp"

#include <bit>
#include <unordered_map>

#include "emulator/emulator.hpp"

namespace wg {

namespace {

class WorkCounter final : public Observer {
 public:
  WorkCounter(const Launch& launch, int pass, ThreadWork& work)
      : work_(work), pass_(pass), threads_(launch.block.count()) {}

  unsigned wants() const override { return Accesses; }
  void on_block_start(Index3 /*block*/) override {
    std::ranges::fill(threads_, Thread{});
    work_.threads += std::ssize(threads_);
    shared_atomics_.clear();
  }
  void on_access(const Access& access) override {
    const bool is_global = access.region->space == ptx::Space::Global;
    if (is_global) ++work_.requests;
    for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      if (is_global) count(threads_[access.warp * warp_size + lane], access);
      if (access.kind != AccessKind::Atomic) continue;
      auto& atomics = is_global ? global_atomics_ : shared_atomics_;
      work_.most_atomics =
          std::max(work_.most_atomics, ++atomics[access.memory + access.offsets[lane]]);
    }
  }

 private:
  struct Thread {
    std::int64_t loads = 0;
    std::int64_t accesses = 0;
  };

  void count(Thread& thread, const Access& access) {
    ++work_.accesses;
    if (thread.accesses++ == 0) ++work_.working_threads;
    if (access.kind == AccessKind::Load)
      work_.most_loads = std::max(work_.most_loads, ++thread.loads);
    if (thread.accesses <= work_.most_accesses) return;
    work_.most_accesses = thread.accesses;
    work_.busiest_pass = pass_;
    work_.busiest_place = access.instruction->place;
  }

  ThreadWork& work_;
  int pass_;
  std::vector<Thread> threads_;
  std::unordered_map<const std::byte*, std::int64_t> global_atomics_, shared_atomics_;
};

}  // namespace

std::unique_ptr<Observer> work_counter(const Launch& launch, int pass, ThreadWork& work) {
  return std::make_unique<WorkCounter>(launch, pass, work);
}

ThreadWork measure_work(const Plan& plan, const std::stop_token& stop) {
  ThreadWork work;
  DeviceMemory memory(plan);
  for (int pass = 0; pass < plan.passes(); ++pass) {
    WorkCounter counter(plan.launches[pass], pass, work);
    if (!run_launch(PreparedLaunch(plan, pass, memory), std::array<Observer*, 1>{&counter}, {stop}))
      break;
  }
  return work;
}

}  // namespace wg
