#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/host.hpp"
#include "platform/system.hpp"

namespace wg {

enum class Priority { Normal, Low };

/// A thread that works on the newest request only, and may publish partial results on the way.
template <class Request, class Result>
class Latest {
 public:
  using Publish = std::function<void(Result)>;
  /// `previous` is the last result of any request, for reuse; it may be null.
  using Compute = std::function<void(const Request& request, const Result* previous,
                                     const Publish& publish, const std::stop_token& stop)>;

  Latest(Compute compute, std::function<void()> wake, Priority priority = Priority::Normal)
      : compute_(std::move(compute)),
        wake_(std::move(wake)),
        thread_([this, priority] { run(priority); }) {}

  ~Latest() {
    {
      const std::lock_guard lock(mutex_);
      ending_ = true;
      stop_.request_stop();
    }
    changed_.notify_all();
    thread_.join();
  }

  /// Does nothing if this is the request in hand. No request ends the work and drops its result.
  void want(const std::optional<Request>& request) {
    const std::lock_guard lock(mutex_);
    if (request == request_) return;
    request_ = request;
    waiting_ = request.has_value();
    failure_.clear();
    if (!request) result_.reset();
    stop_.request_stop();
    changed_.notify_all();
  }

  /// The newest result, which may answer an earlier request.
  std::shared_ptr<const Result> result() const {
    const std::lock_guard lock(mutex_);
    return result_;
  }

  /// Why the request in hand has no answer, if it threw.
  std::string failure() const {
    const std::lock_guard lock(mutex_);
    return failure_;
  }

  /// Returns once it is no longer busy, or after `patience`.
  void wait(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [&] { return !waiting_ && !running_; });
  }

  bool busy() const {
    const std::lock_guard lock(mutex_);
    return waiting_ || running_;
  }

 private:
  void run(Priority priority) {
    if (priority == Priority::Low) yield_to_other_threads();
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return waiting_ || ending_; });
      if (ending_) return;
      waiting_ = false;
      running_ = true;
      stop_ = {};
      compute_unlocked(lock);
      running_ = false;
      changed_.notify_all();
      wake_();
    }
  }

  void compute_unlocked(std::unique_lock<std::mutex>& lock) {
    const Request request = *request_;
    const std::shared_ptr<const Result> previous = result_;
    const std::stop_token stop = stop_.get_token();
    const Publish publish = [this](Result result) {
      auto shared = std::make_shared<const Result>(std::move(result));
      const std::lock_guard publishing(mutex_);
      if (request_) result_.swap(shared);
      wake_();
    };
    lock.unlock();
    std::string failure;
    try {
      compute_(request, previous.get(), publish, stop);
    } catch (const std::exception& error) {
      failure = error.what();
    } catch (...) {
      failure = unknown_failure;
    }
    lock.lock();
    if (!stop.stop_requested()) failure_ = failure;
  }

  Compute compute_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Request> request_;
  std::shared_ptr<const Result> result_;
  std::string failure_;
  std::stop_source stop_;
  bool waiting_ = false;
  bool running_ = false;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace wg
