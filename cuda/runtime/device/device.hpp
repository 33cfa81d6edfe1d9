// The emulated device of one program: all that the calls' handlers work on.
#pragma once

#include <any>
#include <set>

#include "runtime/device/graphs.hpp"
#include "runtime/device/history_recorder.hpp"
#include "runtime/device/kernels.hpp"
#include "runtime/device/page_guards.hpp"
#include "runtime/device/unread_results.hpp"

namespace wg::runtime {

/// What lives as long as the `ProgramRun` that points into it.
struct RunNames {
  std::map<std::pair<std::uint64_t, std::string>, CallSite> sites;  ///< by address and call
  std::set<std::string> kernels;
};

/// The call that is being handled.
struct Call {
  const CallSite* site = nullptr;
  int thread = 0;
  bool has_per_thread_default = false;
  int stream = 0;  ///< this and the next: for its `CallRecord`
  const std::string* kernel = nullptr;
};

/// Work that was given to a stream.
struct Submitted {
  const CallSite* site = nullptr;
  const std::string* kernel = nullptr;
  Stamp stamp;
};

class Device {
 public:
  Device(const RunRequest& request, Link& link, ProgramRun& run, std::stop_source stop);

  /// The stream that a handle in the present call means. 0 is the default one.
  Stream& stream(Address handle);
  /// Does the work, unless the stream is being captured or an earlier kernel has crashed.
  void submit(Stream& stream, const Work& work);
  /// The host waits. It gets what kernels have printed, and the error of one that has crashed.
  void wait_for(const Moment& moment);
  void wait_for_all();
  /// Frees at once, without waiting.
  void free(Allocation& allocation);

  /// What a launch in `stream` has printed, to be shown when the host waits.
  void print_later(const Stream& stream, const Work& launch, std::string text);
  /// The first launch whose output has not been shown; null for none.
  const Submitted* unshown_output() const;
  /// A kernel has crashed. From the host's next wait on, every call returns `error`.
  void crash(int error, std::string message_of_card);
  bool has_crashed() const { return crash_error_ != 0; }
  int sticky_error() const { return sticky_error_; }
  void clear_crash() { crash_error_ = sticky_error_ = 0; }

  /// The one `T` of this device, for a family of calls that keeps state of its own.
  template <class T>
  T& state() {
    static char key;  // MinGW puts `typeid`s in no consistent order
    std::any& held = states_[&key];
    return held.has_value() ? *std::any_cast<T>(&held) : held.emplace<T>();
  }

  const RunRequest& request;
  const Card& card;
  ProgramRun& run;
  std::stop_source stop;  ///< ends the program, and the launch in hand
  std::shared_ptr<RunNames> names = std::make_shared<RunNames>();
  Call call;
  Host host;
  Report report;
  Allocations allocations;
  HistoryRecorder history;
  Streams streams;
  Graphs graphs;
  Kernels kernels;
  PendingUses uses;
  PageGuards guards;
  std::optional<Submitted> latest_launch;
  std::optional<WorkLabel> running;  ///< the launch in hand, which stays here if it is stopped
  std::int64_t wait_count = 0;

 private:
  void note_uses(const WorkLabel& label, Stamp stamp, const Moment& start,
                 const Footprint& footprint);

  UnreadResults unread_;
  std::deque<std::pair<Submitted, std::string>> printed_;
  std::size_t printed_bytes_ = 0;
  int crash_error_ = 0;
  int sticky_error_ = 0;
  std::string crash_message_;
  std::map<const void*, std::any> states_;
};

}  // namespace wg::runtime
