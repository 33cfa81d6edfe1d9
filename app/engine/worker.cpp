#include "engine/worker.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace wg {
namespace {

OpenedDevice open_or_explain(const std::function<OpenedDevice()>& open) {
  try {
    return open();
  } catch (const std::exception& error) {
    return {{.state = CudaSetup::State::Failed, .detail = error.what()}};
  } catch (...) {
    return {{.state = CudaSetup::State::Failed, .detail = unknown_failure}};
  }
}

}  // namespace

Worker::Worker(std::function<OpenedDevice()> open, std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this, open = std::move(open)] { run(open); }) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
    frame_stop_.request_stop();
    task_stop_.request_stop();
  }
  changed_.notify_all();
  thread_.join();
}

Machine* Worker::machine() {
  const std::lock_guard lock(mutex_);
  return machine_.get();
}

void Worker::start_frame(FrameRequest request) {
  const std::lock_guard lock(mutex_);
  request_ = std::move(request);
  frame_stop_ = {};
  frame_progress_.note(0);
  task_stop_.request_stop();
  changed_.notify_all();
}

void Worker::cancel_frame() {
  const std::lock_guard lock(mutex_);
  frame_stop_.request_stop();
}

std::optional<Frame> Worker::take_frame(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return frame_.has_value(); });
  return std::exchange(frame_, {});
}

void Worker::add(const std::shared_ptr<Task>& task) {
  const std::lock_guard lock(mutex_);
  std::erase_if(tasks_, [](const Scheduled& each) { return each.task.expired(); });
  tasks_.push_back({task, Clock::now()});
  changed_.notify_all();
}

void Worker::interrupt_task() {
  const std::lock_guard lock(mutex_);
  task_stop_.request_stop();
}

void Worker::pause(bool paused) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(paused_, paused) == paused) return;
  if (paused) task_stop_.request_stop();
  changed_.notify_all();
}

void Worker::run(const std::function<OpenedDevice()>& open) {
  auto machine = std::make_unique<Machine>(open_or_explain(open));
  std::unique_lock lock(mutex_);
  machine_ = std::move(machine);
  wake_();
  while (!ending_) {
    const auto next = std::ranges::min_element(tasks_, {}, &Scheduled::due);
    if (request_) {
      const FrameRequest request = *std::exchange(request_, {});
      const std::stop_token stop = frame_stop_.get_token();
      lock.unlock();
      Frame frame = make_frame(request, stop);
      lock.lock();
      frame_ = std::move(frame);
      changed_.notify_all();
      wake_();
    } else if (paused_ || next == tasks_.end()) {
      changed_.wait(lock);
    } else if (const Clock::time_point due = next->due; due > Clock::now()) {
      changed_.wait_until(lock, due);
    } else {
      const std::weak_ptr<Task> task = next->task;
      tasks_.erase(next);
      task_stop_ = {};
      const std::stop_token stop = task_stop_.get_token();
      lock.unlock();
      const Task::Rest rest = step(task, stop);
      lock.lock();
      if (rest) {
        tasks_.push_back({task, Clock::now() + std::chrono::ceil<Clock::duration>(*rest)});
      }
    }
  }
}

Frame Worker::make_frame(const FrameRequest& request, const std::stop_token& stop) {
  const Job& job = *request.job;
  Frame frame{request.job};
  try {
    if (machine_->engine_for(job) == EngineKind::Gpu) {
      if (job.trial.expected_ms > request.allowed_ms) {
        frame.outcome = Frame::Outcome::TooSlow;
        return frame;
      }
      frame.facts = machine_->on_gpu(&job, [&](GpuEngine& gpu) { return gpu.kernel_facts(job); });
    }
    frame.rendered = machine_->render(
        job, request.target, {stop, [this](double share) { frame_progress_.note(share); }});
    const bool cut_short = stop.stop_requested() && frame.rendered.engine != EngineKind::Gpu;
    if (cut_short) frame.outcome = Frame::Outcome::Again;
  } catch (const GpuError&) {
    frame.outcome = Frame::Outcome::Again;
  } catch (const LaunchError& error) {
    frame.outcome = stop.stop_requested() ? Frame::Outcome::Again : Frame::Outcome::Failed;
    frame.failure = error.what();
    frame.rendered.printed = error.printed;
  } catch (const EmulatorLacks& lack) {
    frame.outcome = Frame::Outcome::Unsupported;
    frame.failure = lack.what();
  } catch (const std::bad_alloc&) {
    frame.outcome = Frame::Outcome::Failed;
    frame.failure = "This machine has too little free memory for " + to_text(job.problem.size) +
                    " pixels. Open a smaller picture.";
  } catch (const std::exception& error) {
    frame.outcome = Frame::Outcome::Failed;
    frame.failure = error.what();
  } catch (...) {
    frame.outcome = Frame::Outcome::Failed;
    frame.failure = unknown_failure;
  }
  return frame;
}

Task::Rest Worker::step(const std::weak_ptr<Task>& task, const std::stop_token& stop) {
  const std::shared_ptr<Task> held = task.lock();
  if (!held) return {};
  try {
    if (const Task::Rest rest = held->step(*machine_, stop)) return rest;
  } catch (const std::exception& error) {
    if (stop.stop_requested()) return Task::Rest(0);  // which may have killed a long launch
    held->fail(error.what());
  } catch (...) {
    held->fail(unknown_failure);
  }
  wake_();
  return {};
}

}  // namespace wg
