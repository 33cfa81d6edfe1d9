#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "platform/linux/supervisor_link.hpp"

namespace wg {

/// Knows the threads and processes of a confined program, and holds them to its limits. Each
/// function that returns a report does so only if a limit has been passed.
class Usage {
 public:
  explicit Usage(const Confinement& limits) : limits_(limits) {}

  /// Counts the thread, if it is new.
  std::optional<RunReport> add(int thread);
  void note_cpu_time(int thread);
  void remove(int thread);
  /// After `vfork`, a child uses its parent's memory for a while. 0 means that this has ended.
  void set_borrower(int thread, int child);

  /// Measures CPU time, memory and disk space, if it is time to.
  std::optional<RunReport> measure();
  int milliseconds_to_next_measure() const;
  /// For the end of the run, since a program can write a lot between two measures.
  std::optional<RunReport> measure_disk();

  void kill_all() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Thread {
    int process;
    int borrower = 0;
  };

  std::map<int, int> living_thread_of_each_memory() const;
  std::int64_t memory_bytes(bool is_exact) const;

  const Confinement& limits_;
  std::map<int, Thread> threads_;
  std::map<int, double> cpu_seconds_;  ///< of each process that is running
  double ended_cpu_seconds_ = 0;
  std::set<int> zombies_;  ///< ended, but perhaps not yet waited for by their parents
  std::int64_t memory_file_bytes_ = 0;
  bool was_over_memory_ = false;
  Clock::time_point next_measure_ = Clock::now();
  Clock::time_point next_disk_measure_ = Clock::now();
};

}  // namespace wg
