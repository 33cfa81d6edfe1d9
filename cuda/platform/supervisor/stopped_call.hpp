#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace wg {

/// The system call at which the seccomp filter has stopped a traced thread.
class StoppedCall {
 public:
  explicit StoppedCall(int thread);

  int thread() const { return thread_; }
  /// False if the thread has been killed meanwhile.
  bool exists() const { return exists_; }
  /// Its place in `watched_calls()`.
  std::size_t index() const { return index_; }
  std::uint64_t argument(int place) const { return arguments_.at(place); }
  int int_argument(int place) const { return static_cast<int>(argument(place)); }

  /// Reads the thread's memory, which its other threads may change at any time.
  bool read(std::uint64_t address, void* bytes, std::size_t size) const;
  std::string read_path(std::uint64_t address) const;

  /// The kernel skips the call, which fails with `error`, or succeeds if that is 0.
  void answer(int error) const;

 private:
  int thread_;
  bool exists_ = false;
  std::size_t index_ = 0;
  std::array<std::uint64_t, 6> arguments_{};
};

}  // namespace wg
