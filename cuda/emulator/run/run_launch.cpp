#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "core/first_failure.hpp"
#include "emulator/run/resident_blocks.hpp"

namespace wg {
namespace {

using ProgressClock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds progress_interval{100};

/// Where it can, a batch is whole rows of the grid, so that two threads seldom share a page.
std::int64_t batch_size(std::int64_t blocks, std::int64_t row, std::int64_t threads) {
  constexpr std::int64_t least_rows_each = 4;
  const std::int64_t batch = std::clamp<std::int64_t>(blocks / (threads * 256), 1, 256);
  return blocks / row >= least_rows_each * threads ? divide_up(batch, row) * row : batch;
}

/// The blocks of a launch, which threads take in batches.
class BlockQueue {
 public:
  BlockQueue(const PreparedLaunch& launch, std::span<const Index3> chosen, std::int64_t threads)
      : launch_(launch),
        chosen_(chosen),
        has_one_thread_(threads == 1),
        blocks_(chosen.empty() ? launch.launch().grid.count() : std::ssize(chosen)),
        batch_(batch_size(blocks_, chosen.empty() ? launch.launch().grid.x : 1, threads)) {}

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
    auto looked = reported;
    int blocks_to_look = 1;
    for (std::int64_t first = 0; (first = next_.fetch_add(batch_)) < blocks_;) {
      const std::int64_t end = std::min(first + batch_, blocks_);
      for (std::int64_t n = first; n < end; ++n) {
        const Index3 block = chosen_.empty() ? grid.place_of(n) : chosen_[n];
        if (token.stop_requested() || !blocks.start(block)) return fail();
        if (!progress || --blocks_to_look > 0) continue;
        // Small blocks take less time than reading the clock would be worth.
        const auto now = ProgressClock::now();
        blocks_to_look = now - std::exchange(looked, now) < progress_interval / 16 ? 16 : 1;
        if (now - reported > progress_interval) {
          progress(static_cast<double>(done_ + n + 1 - first) / static_cast<double>(blocks_));
          reported = now;
        }
      }
      done_ += end - first;
    }
    if (!blocks.finish()) fail();
  }

  const PreparedLaunch& launch_;
  std::span<const Index3> chosen_;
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
  const bool needs_one_thread = launch.syncs_grid() || launch.uses_heap();
  const auto threads = std::clamp<std::int64_t>(launch.launch().grid.count(), 1,
                                                needs_one_thread ? 1 : std::ssize(observers));
  BlockQueue queue(launch, options.blocks, threads);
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
