#pragma once

#include <functional>

#include "platform/linux/supervisor_link.hpp"

namespace wg {

/// The process that runs the order's command.
class FirstProcess {
 public:
  /// The new process waits for `release`. It then calls `prepare`, which may throw, and starts the
  /// command.
  FirstProcess(const RunOrder& order, const std::function<void()>& prepare);

  int id() const { return id_; }
  void release() const;
  /// The report for a process that has ended with this status from `waitpid`.
  RunReport report(int status) const;

 private:
  int id_;
  UniqueFd socket_;  ///< carries the release one way, and a failure to start the other way
};

/// Waits for news of a child, or of warpglass.
class Waiter {
 public:
  Waiter(int socket, int first_process);

  /// Waits for at most `milliseconds`, or with -1 for as long as it takes. Passes on the signals
  /// that warpglass sends. Returns false once the run is to be stopped.
  bool wait(int milliseconds) const;

 private:
  int socket_;
  int first_process_;
  UniqueFd signals_;
};

}  // namespace wg
