#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/fixedsize_stack.hpp>
#include <functional>

namespace wg {

/// A stack on which a kernel thread can wait at a barrier. It is reused from block to block.
class Fiber {
 public:
  /// Each `resume` of an idle fiber calls `task` afresh.
  explicit Fiber(std::function<void()> task)
      : task_(std::move(task)),
        inside_(std::allocator_arg, boost::context::fixedsize_stack(stack_bytes),
                [this](boost::context::fiber&& outside) { return serve(std::move(outside)); }) {}
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Must be idle. It returns rather than being unwound, which sanitizers could not follow.
  ~Fiber() {
    quit_ = true;
    resume();
  }

  /// Runs until the task suspends (false) or ends (true).
  bool resume() {
    inside_ = std::move(inside_).resume();
    return idle_;
  }

  /// Called from within the task.
  void suspend() { outside_ = std::move(outside_).resume(); }

 private:
  /// With no guard page: 1024 of those on each of 32 threads would pass Linux's limit on mappings.
  static constexpr std::size_t stack_bytes = std::size_t{128} * 1024;

  boost::context::fiber serve(boost::context::fiber outside) {
    outside_ = std::move(outside);
    while (!quit_) {
      idle_ = false;
      task_();
      idle_ = true;
      suspend();
    }
    return std::move(outside_);
  }

  std::function<void()> task_;
  bool idle_ = true;
  bool quit_ = false;
  boost::context::fiber outside_;
  boost::context::fiber inside_;
};

}  // namespace wg
