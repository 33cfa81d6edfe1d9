#pragma once

#include <string_view>

#include "engine/progress.hpp"

namespace wg {

/// Shows on standard error how far a command has come, once it has taken a moment. Where that is no
/// terminal, it writes one line, and only for a long wait.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// `share` is as for `WorkProgress::note`. `what` names the work, where the command has several.
  void show(double share, std::string_view what = {});
  /// For `RunControl::progress`.
  auto listener() {
    return [this](double share) { show(share); };
  }

 private:
  void erase();

  WorkProgress progress_;
  std::string shown_;
  bool has_warned_ = false;
};

}  // namespace wg
