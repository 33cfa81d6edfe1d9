// Answers a program's calls until it ends.
#pragma once

#include "runtime/device/call_table.hpp"
#include "runtime/device/host_watch.hpp"

namespace wg::runtime {

class Server {
 public:
  Server(Device& device, Link& link, int notices);

  /// Returns once the link is closed, or the program has to be stopped.
  void serve();
  /// Takes in the notices that have come. Some may be left when the program has ended.
  void take_notices();

  const HostWatch& watch() const { return watch_; }
  /// It was stopped for `RunRequest::host_timeout`.
  bool has_stalled() const { return has_stalled_; }

 private:
  bool wait_for_call();
  void handle_call();
  const CallSite& site_of(const CallHeader& header, std::string call, std::string file);
  int result_of(const CallTable::Entry* entry, std::string_view arguments);
  /// Reports that, and stops the program.
  int give_up(std::string why);

  Device& device_;
  Link& link_;
  int notices_;
  CallTable table_;
  HostWatch watch_;
  std::map<std::tuple<std::string, std::string, int>, int> calls_on_line_;
  bool has_stalled_ = false;
};

}  // namespace wg::runtime
