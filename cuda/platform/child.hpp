// A second process of this same program, for work that may crash or must be stopped.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "platform/unique_fd.hpp"

namespace wg {

/// Bytes, and in a request up to 16 open files. The child owns its copies of those.
struct Message {
  std::string bytes;
  std::vector<int> descriptors;
};

/// The child is gone. `what()` says how: "was killed by signal 11 (Segmentation fault)".
class ChildError : public std::runtime_error {
 public:
  enum class Kind { Ended, TimedOut, Stopped };
  ChildError(Kind kind, const std::string& how) : std::runtime_error(how), kind(kind) {}
  Kind kind;
};

/// On a command line, comes before the role of a child.
constexpr const char* role_flag = "--serve-as";

/// The parent's end, for one thread at a time. The child never outlives it, nor this process.
class Child {
 public:
  /// Starts this program again, with `role` for `child_role` to find. Its standard input and output
  /// lead nowhere. Throws `ChildError` where it cannot start.
  explicit Child(const std::string& role);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Sends `request` and waits for the answer. Where none comes in time, or `stop` is asked for,
  /// it kills the child and throws `ChildError`, as does every later call.
  Message ask(const Message& request, std::chrono::milliseconds patience,
              const std::stop_token& stop = {});
  int process_id() const { return process_id_; }

 private:
  /// Sends the request and reads the answer. A `ChildError` from this has no text.
  Message exchange(const Message& request, std::chrono::steady_clock::time_point deadline,
                   const std::stop_token& stop);
  /// Ends the child, and says how it had ended if it was gone already.
  std::string reap();

  int process_id_ = -1;
  UniqueFd socket_;
  UniqueFd process_;  ///< this and the next: on Windows only
  UniqueFd job_;
  std::optional<ChildError> failure_;
};

/// The role that `Child` started this process in; empty for any other process. From this call on,
/// a child ends as soon as its parent does, whatever it is doing.
std::string child_role(int argc, char** argv);

// The child's end.
/// Waits for a request. Empty once the parent has gone.
std::optional<Message> next_request();
void answer_request(const Message& answer);

}  // namespace wg
