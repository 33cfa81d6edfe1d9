// What the host's own code does between calls.
#pragma once

#include "runtime/device/device.hpp"

namespace wg::runtime {

class HostWatch {
 public:
  explicit HostWatch(Device& device) : device_(device) {}

  void take(const Notice& notice);
  void note_call() { busy_time_ = {}; }

  /// The CPU time that it has used since its last call.
  std::chrono::milliseconds busy_time() const { return busy_time_; }
  /// Whether its own code has run in the last few seconds, and has not just been waiting.
  bool is_running() const {
    return busy_time_ > busy_period &&
           std::chrono::steady_clock::now() - busy_at_ < std::chrono::seconds(5);
  }
  /// Where it was last seen running, or where it crashed or called `exit`. The line may be 0.
  const CallSite& place() const { return place_; }
  bool input_has_ended() const { return input_has_ended_; }
  /// It crashed, and a finding already says why.
  bool crash_is_explained() const { return crash_is_explained_; }
  /// The address that it crashed on, if that was the cause.
  std::optional<Address> crash_address() const { return crash_address_; }

 private:
  bool report_access(const Notice& notice, const CallSite& site);
  void check_timing(const CallSite& site);

  Device& device_;
  CallSite place_;
  std::chrono::milliseconds busy_time_{};
  std::chrono::steady_clock::time_point busy_at_;
  bool input_has_ended_ = false;
  bool crash_is_explained_ = false;
  std::optional<Address> crash_address_;
  // At the latest reading of a clock.
  std::int64_t waits_at_clock_ = -1;
  std::int64_t launches_at_clock_ = 0;
};

}  // namespace wg::runtime
