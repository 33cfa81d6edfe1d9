#include <atomic>
#include <chrono>
#include <thread>

#include "core/first_failure.hpp"
#include "emulator/run/resident_blocks.hpp"

namespace wg {
namespace {

using ProgressClock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds progress_interval{100};

/// The blocks of a launch, which threads take in batches.
class BlockQueue {
 public:
  BlockQueue(const PreparedLaunch& launch, std::int64_t threads)
      : launch_(launch),
        has_one_thread_(threads == 1),
        blocks_(launch.launch().grid.count()),
        batch_(std::clamp<std::int64_t>(blocks_ / (threads * 256), 1, 256)) {}

  void work(Observer& observer, const std::function<void(double)>& progress) noexcept {
    failure_.run([&] { run_batches(observer, progress); });
    if (failure_.has_failed()) stop();
  }

  void stop() { stop_.request_stop(); }

  /// Once all threads are done.
  bool completed() const {
    failure_.rethrow();
    return done_ == blocks_ && !has_failed_;
  }

 private:
  void fail() {
    has_failed_ = true;
    stop();
  }

  void run_batches(Observer& observer, const std::function<void(double)>& progress) {
    const Dim3 grid = launch_.launch().grid;
    const std::stop_token token = stop_.get_token();
    emu::ResidentBlocks blocks(state_of(launch_), observer, token, has_one_thread_);
    auto reported = ProgressClock::now();
    for (std::int64_t first = 0; (first = next_.fetch_add(batch_)) < blocks_;) {
      const std::int64_t end = std::min(first + batch_, blocks_);
      for (std::int64_t n = first; n < end; ++n) {
        if (token.stop_requested() || !blocks.start(grid.place_of(n))) return fail();
        // Small blocks take less time than reading the clock would be worth.
        const bool looks = progress && (n + 1 == end || n % 16 == 0);
        if (looks && ProgressClock::now() - reported > progress_interval) {
          progress(static_cast<double>(done_ + n - first) / static_cast<double>(blocks_));
          reported = ProgressClock::now();
        }
      }
      done_ += end - first;
    }
    if (!blocks.finish()) fail();
  }

  const PreparedLaunch& launch_;
  bool has_one_thread_;
  std::int64_t blocks_;
  std::int64_t batch_;
  std::atomic<std::int64_t> next_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::stop_source stop_;
  FirstFailure failure_;
};

}  // namespace

bool run_launch(const PreparedLaunch& launch, std::span<Observer* const> observers,
                const LaunchOptions& options) {
  if (observers.empty()) throw std::invalid_argument("a launch needs an observer");
  const bool needs_one_thread = launch.syncs_grid() || state_of(launch).code->uses_heap;
  const auto threads = std::clamp<std::int64_t>(launch.launch().grid.count(), 1,
                                                needs_one_thread ? 1 : std::ssize(observers));
  BlockQueue queue(launch, threads);
  {
    const std::stop_callback on_stop(options.stop, [&] { queue.stop(); });
    std::vector<std::jthread> others;
    for (Observer* observer : observers.subspan(1, threads - 1)) {
      others.emplace_back([&queue, observer] { queue.work(*observer, {}); });
    }
    queue.work(*observers[0], options.progress);
  }
  const bool completed = queue.completed();
  if (completed && options.progress) options.progress(1);
  return completed;
}

}  // namespace wg
