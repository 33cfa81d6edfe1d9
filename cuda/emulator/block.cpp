// Runs one block: each warp's lanes one after another up to the next barrier, warp after warp.
#include <algorithm>
#include <deque>
#include <utility>

#include "emulator/emulator.hpp"
#include "emulator/fiber.hpp"
#include "emulator/hooks.hpp"
#include "emulator/shared_checker.hpp"
#include "emulator/warp_recorder.hpp"

namespace wg {
namespace {

using emulated::Region;

class Block {
 public:
  void run(const Launch& launch, Point block, const Watch& watch) {
    prepare(launch, block, watch);
    for (bool first = true; first || waiting_count_ > 0; first = false, ++barriers_) {
      for (int begin = 0; begin < threads_; begin += warp_size) {
        const int end = std::min(begin + warp_size, threads_);
        first ? start_threads(end) : wake_threads(begin, end);
        if (watch_.observer != nullptr) recorder_.flush(begin / warp_size, *watch_.observer);
      }
    }
  }

  std::byte* touch(const Region& region, std::int64_t offset, unsigned width, unsigned alignment,
                   Site site) {
    const bool in_bounds = offset >= 0 && offset + width <= region.bytes;
    if (!in_bounds || (offset & (alignment - 1)) != 0) {
      report(in_bounds ? FaultKind::Misaligned : FaultKind::OutOfBounds, region, offset, site);
      return nullptr;
    }
    if (watch_.observer != nullptr) recorder_.access(site, region.name, width, offset);
    if (watch_.faults != nullptr) {
      if (is_shared(site.action)) check_shared(region, offset, width, site);
      if (region.is_output && site.action == Action::GlobalStore) mark(region, offset, width, site);
    }
    return region.data == nullptr ? nullptr : region.data + offset;
  }

  emulated::ScopeToken enter_branch(Site site, bool taken) {
    if (watch_.observer == nullptr) return {};
    return {recorder_.enter(site, taken), barriers_};
  }

  // A barrier inside the scope has emptied the record, so there is no branch to go back to.
  void leave_branch(emulated::ScopeToken token) {
    if (watch_.observer != nullptr && token.barriers == barriers_) recorder_.leave(token.branch);
  }

  void note_guard(Point pixel) const {
    if (watch_.observer != nullptr) watch_.observer->on_guard(thread_, pixel);
  }

  Region shared_region() {
    return {shared_.data(), static_cast<std::int64_t>(shared_.size()), "shared memory"};
  }

  void wait_at_barrier() { fiber_->suspend(); }

 private:
  void prepare(const Launch& launch, Point block, const Watch& watch) {
    const auto dim = [](int x, int y, unsigned z) {
      return emulated::Dim3{static_cast<unsigned>(x), static_cast<unsigned>(y), z};
    };
    const Shape& shape = launch.shape;
    emulated::gridDim = dim(shape.grid.width, shape.grid.height, 1);
    emulated::blockDim = dim(shape.block.width, shape.block.height, 1);
    emulated::blockIdx = dim(block.x, block.y, 0);
    launch_ = &launch;
    watch_ = watch;
    block_ = block;
    threads_ = static_cast<int>(shape.block.area());
    next_thread_ = start_limit_ = barriers_ = 0;
    shared_.assign(shape.shared_bytes, {});
    if (watch.faults != nullptr) checker_.reset(shape.shared_bytes);
    waiting_.assign(threads_, nullptr);
    tainted_.assign(threads_, false);
  }

  void switch_to(int thread) {
    const unsigned width = emulated::blockDim.x;
    thread_ = thread;
    emulated::threadIdx = {thread % width, thread / width, 0};
    recorder_.start_lane(thread % warp_size);
  }

  // One fiber runs thread after thread until one of them waits, so a kernel with no barrier
  // needs a single stack.
  void run_new_threads() {
    while (next_thread_ < start_limit_) {
      switch_to(next_thread_++);
      launch_->run_thread();
    }
  }

  void start_threads(int end) {
    start_limit_ = end;
    while (next_thread_ < end) {
      if (idle_.empty()) idle_.push_back(&fibers_.emplace_back([this] { run_new_threads(); }));
      Fiber* fiber = idle_.back();
      idle_.pop_back();
      resume(fiber);
    }
  }

  void wake_threads(int begin, int end) {
    for (int thread = begin; thread < end; ++thread) {
      if (Fiber* fiber = std::exchange(waiting_[thread], nullptr)) {
        --waiting_count_;
        switch_to(thread);
        resume(fiber);
      }
    }
  }

  void resume(Fiber* fiber) {
    fiber_ = fiber;
    if (fiber->resume()) {
      idle_.push_back(fiber);
    } else {
      waiting_[thread_] = fiber;
      ++waiting_count_;
    }
  }

  void check_shared(const Region& region, std::int64_t offset, unsigned width, Site site) {
    const bool writes = site.action == Action::SharedStore;
    if (const auto kind = checker_.check(offset, width, writes, thread_, barriers_)) {
      if (!writes) tainted_[thread_] = true;
      report(*kind, region, offset, site);
    }
  }

  void mark(const Region& region, std::int64_t offset, unsigned width, Site site) {
    if (watch_.damage.empty()) return;
    for (Damage& pixel : watch_.damage.subspan(offset / sizeof(Texel), width / sizeof(Texel))) {
      if (pixel == Damage::Unwritten) {
        pixel = tainted_[thread_] ? Damage::Raced : Damage::None;
      } else {
        pixel = Damage::Overwritten;
        report(FaultKind::Overwritten, region, offset, site);
      }
    }
  }

  void report(FaultKind kind, const Region& region, std::int64_t offset, Site site) const {
    if (watch_.faults == nullptr) return;
    const int width = launch_->shape.block.width;
    const Point thread{thread_ % width, thread_ / width};
    merge_fault(*watch_.faults, {kind, site, block_, thread, region.name, offset, region.bytes});
  }

  const Launch* launch_ = nullptr;
  Watch watch_;
  Point block_;
  int threads_ = 0;
  int thread_ = 0;
  int next_thread_ = 0;
  int start_limit_ = 0;
  int barriers_ = 0;
  int waiting_count_ = 0;

  std::vector<std::byte> shared_;
  SharedChecker checker_;
  WarpRecorder recorder_;
  std::vector<bool> tainted_;

  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_;
  std::vector<Fiber*> waiting_;  ///< by thread
  Fiber* fiber_ = nullptr;
};

thread_local constinit Block* running = nullptr;

}  // namespace

void run_block(const Launch& launch, Point block, const Watch& watch) {
  thread_local Block reused;
  running = &reused;
  reused.run(launch, block, watch);
}

namespace emulated {

std::byte* touch(const Region& region, std::int64_t offset, unsigned width, unsigned alignment,
                 Site site) {
  return running->touch(region, offset, width, alignment, site);
}
ScopeToken enter_branch(Site site, bool taken) {
  return running->enter_branch(site, taken);
}
void leave_branch(ScopeToken token) {
  running->leave_branch(token);
}
void note_guard(Point pixel) {
  running->note_guard(pixel);
}
Region shared_region() {
  return running->shared_region();
}
void wait_at_barrier() {
  running->wait_at_barrier();
}

}  // namespace emulated
}  // namespace wg
