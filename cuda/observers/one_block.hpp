#pragma once

#include <functional>

#include "emulator/observer.hpp"

namespace wg {

/// Lets an observer hear one block of a launch that runs whole, and none of the others.
class OneBlock final : public Observer {
 public:
  /// `at_end` is called once that block has ended.
  OneBlock(Index3 block, Observer& observer, std::function<void()> at_end)
      : block_(block), observer_(observer), at_end_(std::move(at_end)) {}

  unsigned wants() const override { return is_running_ ? observer_.wants() : 0; }
  void on_access(const Access& access) override { observer_.on_access(access); }
  void on_branch(const Branch& branch) override { observer_.on_branch(branch); }
  void on_arrival(const Arrival& arrival) override { observer_.on_arrival(arrival); }
  void on_release() override { observer_.on_release(); }
  void on_named_release(int barrier) override { observer_.on_named_release(barrier); }
  void on_warp_sync(const WarpSync& sync) override { observer_.on_warp_sync(sync); }
  void on_exit(int warp, LaneMask lanes) override { observer_.on_exit(warp, lanes); }
  void on_stretch(const Stretch& stretch) override { observer_.on_stretch(stretch); }

  void on_block_start(Index3 block) override {
    on_block_resume(block);
    if (is_running_) observer_.on_block_start(block);
  }
  void on_block_resume(Index3 block) override { is_running_ = block == block_; }
  void on_block_end() override {
    if (!is_running_) return;
    observer_.on_block_end();
    at_end_();
  }
  void on_free(const Region& region) override { observer_.on_free(region); }
  void on_fault(const RunFault& fault) override {
    if (is_running_) observer_.on_fault(fault);
  }
  void on_print(std::string_view text) override {
    if (is_running_) observer_.on_print(text);
  }

 private:
  Index3 block_;
  Observer& observer_;
  std::function<void()> at_end_;
  bool is_running_ = false;
};

}  // namespace wg
