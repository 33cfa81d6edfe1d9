#pragma once

#include <condition_variable>
#include <thread>

#include "engine/host.hpp"
#include "engine/progress.hpp"
#include "engine/task.hpp"

namespace wg {

struct FrameRequest {
  JobPtr job;
  Target target;
  double allowed_ms = slow_launch_ms;  ///< for one run on the GPU
};

struct Frame {
  enum class Outcome {
    Done,
    Again,        ///< cancelled, or to be tried on the next engine
    TooSlow,      ///< not launched: its trial expects more than is allowed
    Unsupported,  ///< by the emulator: see `failure`
    Failed,       ///< likewise
  };
  JobPtr job;
  Outcome outcome = Outcome::Done;
  Rendered rendered;
  std::vector<KernelFacts> facts;  ///< one a launch, from the GPU
  std::string failure;
};

/// The one thread that uses the machine. A frame goes before any task.
class Worker {
 public:
  /// Both are called on the worker's thread: `open` first, `wake` whenever something is ready.
  Worker(std::function<OpenedDevice()> open, std::function<void()> wake);
  ~Worker();

  /// Null until CUDA has started, or failed to. Only its thread-safe members may be used.
  Machine* machine();

  /// One at a time. The target is the worker's until `take_frame` has returned a frame.
  void start_frame(FrameRequest request);
  void cancel_frame();
  /// Of the frame in hand, where the emulator makes it.
  std::optional<Forecast> frame_forecast() const { return frame_progress_.forecast(); }
  std::optional<Frame> take_frame(std::chrono::milliseconds patience);

  /// Steps `task` until it finishes or its owner drops it.
  void add(const std::shared_ptr<Task>& task);
  /// Stops the step in hand, as when its task has been dropped.
  void interrupt_task();
  /// While paused, only frames are made.
  void pause(bool paused);

 private:
  struct Scheduled {
    std::weak_ptr<Task> task;
    Clock::time_point due;
  };

  void run(const std::function<OpenedDevice()>& open);
  Frame make_frame(const FrameRequest& request, const std::stop_token& stop);
  Task::Rest step(const std::weak_ptr<Task>& task, const std::stop_token& stop);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::unique_ptr<Machine> machine_;
  std::optional<FrameRequest> request_;
  std::optional<Frame> frame_;
  std::vector<Scheduled> tasks_;
  WorkProgress frame_progress_;
  std::stop_source frame_stop_;
  std::stop_source task_stop_;
  bool paused_ = false;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace wg
