// Fills a run's `ProgramHistory`. Unless the run asks for one, this does nothing.
#pragma once

#include "runtime/device/allocations.hpp"
#include "runtime/device/report.hpp"
#include "runtime/device/streams.hpp"

namespace wg::runtime {

class HistoryRecorder {
 public:
  HistoryRecorder(const RunRequest& request, ProgramHistory& history, Allocations& allocations,
                  Report& report)
      : request_(request), history_(history), allocations_(allocations), report_(report) {}

  /// These two stand around each call. `error` is null for one that succeeds.
  void start_call(double host_ms);
  void end_call(const CallSite& site, const std::string* kernel, double host_ms, const char* error);
  void note_free(const Allocation& allocation, const CallSite& site);

  /// Work says what it is with one of these while it runs, and `end_work` then records it.
  void note_copy(const CallSite& site, const Location& to, const Location& from,
                 std::int64_t bytes);
  void note_fill(const Location& to, std::int64_t bytes);
  void note_launch(std::int64_t number) { work_.launch = number; }
  void end_work(const CallSite& site, const std::string* kernel, const Stream& stream,
                const Cost& cost);

  /// A kernel's parameter points to this allocation. The first such type stays.
  void note_type(const Allocation& allocation, const ElementType& type);

  /// Call before the launch runs. Null where it is not to be kept.
  std::shared_ptr<KeptLaunch> start_keeping(std::int64_t number, bool is_first_of_kernel,
                                            const Plan& plan, const std::stop_token& stop);
  /// Call after it has run.
  void finish_keeping(const std::shared_ptr<KeptLaunch>& launch);

  /// Call when the program has ended.
  void finish();

 private:
  /// The addresses of an ordinary host array that its latest copies have covered.
  struct HostArray {
    int block = 0;
    Address begin = 0;
    Address end = 0;
  };

  bool is_on() const { return request_.keeps_history && !history_.is_cut; }
  void add(TimelineEvent event);
  int block_of(const Allocation& allocation);
  int block_of(const Location& place, const CallSite& site, bool is_source, std::int64_t bytes);
  void take_shapes(const Plan& plan, const std::stop_token& stop);
  std::map<int, SnapshotPtr> take_snapshots();

  const RunRequest& request_;
  ProgramHistory& history_;
  Allocations& allocations_;
  Report& report_;
  TimelineEvent work_;  ///< what is known so far of the work in hand
  int freed_ = -1;      ///< the block that the call in hand has freed
  double call_start_ms_ = 0;
  double busy_until_ms_ = 0;  ///< the end of the last event
  double skipped_ms_ = 0;     ///< in which only host code has run
  std::uint64_t newest_serial_ = 0;
  std::unordered_map<std::uint64_t, int> blocks_;  ///< by `Allocation::serial`
  std::map<std::string, HostArray> host_arrays_;   ///< by name
  std::map<std::pair<const CallSite*, bool>, std::string> host_names_;
  std::map<int, SnapshotPtr> latest_snapshots_;
  std::int64_t kept_bytes_ = 0;
};

}  // namespace wg::runtime
