#pragma once

#include <atomic>
#include <stop_token>

namespace wg::check {

/// Most of a check's records are kept only to explain a fault. While screening, an observer leaves
/// out those that the blocks before have had no use for. If it then misses one, it gives up, and
/// the launch starts again with no screening. So what is found is the same either way.
class Screening {
 public:
  /// It asks `halt` to stop the launch once it gives up.
  explicit Screening(std::stop_source halt) : halt_(std::move(halt)) {}

  void give_up() {
    has_failed_ = true;
    halt_.request_stop();
  }
  bool has_failed() const { return has_failed_; }

 private:
  std::stop_source halt_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace wg::check
