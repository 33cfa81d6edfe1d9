#pragma once

#include <string>

#include "platform/unique_fd.hpp"

namespace wg {

/// Collects what another process prints. That process never waits: what does not fit is lost.
class OutputPipe {
 public:
  /// Returns the end to hand to the other process, or none if there can be no pipe.
  UniqueFd open(std::size_t capacity);
  bool is_open() const { return static_cast<bool>(reading_end_); }
  /// What has been printed since the last call.
  std::string take() const;

 private:
  UniqueFd reading_end_;
};

/// Sends this process's standard output and error to that open file.
void print_to(int descriptor);

}  // namespace wg
