#pragma once

#include <exception>

namespace wg {

/// Holds back an exception from a callback of a C library that would leak if it were unwound.
class CallbackGuard {
 public:
  /// Returns 0 from the first failure on.
  template <class Work>
  auto run(Work work) noexcept -> decltype(work()) {
    try {
      if (!failure_) return work();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return 0;
  }

  bool failed() const { return failure_ != nullptr; }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace wg
