#pragma once

#include "platform/linux/supervisor_link.hpp"
#include "platform/supervisor/call_filter.hpp"
#include "platform/supervisor/shown_files.hpp"
#include "platform/supervisor/stopped_call.hpp"

namespace wg {

/// Deals with the calls that the filter hands to the supervisor. A call is never let through on the
/// strength of what is in the program's memory, since another thread could change that afterwards.
class CallJudge {
 public:
  /// `session` is the one that all of the program's processes are in.
  CallJudge(const RunOrder& order, int session);

  void judge(const StoppedCall& call);

 private:
  void judge_as(const WatchedCall& meaning, const StoppedCall& call);
  int change_attributes(const WatchedCall& meaning, const StoppedCall& call,
                        const std::filesystem::path& path) const;

  std::filesystem::path scratch_;
  int session_;
  ShownFiles shown_files_;
};

}  // namespace wg
