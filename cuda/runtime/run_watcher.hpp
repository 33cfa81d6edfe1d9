// Lets the caller of `run_program` look into a checked run, as a grader must.
#pragma once

#include <filesystem>

#include "emulator/emulator.hpp"
#include "runtime/device/footprint.hpp"

namespace wg {

class RunWatcher {
 public:
  virtual ~RunWatcher() = default;

  /// What is to hear the launch that starts. `after_launch` follows while it is still prepared.
  virtual std::vector<Observer*> before_launch(const PreparedLaunch& /*launch*/) { return {}; }
  virtual void after_launch() {}
  /// A launch or a library's kernel is done. The bytes that it touched may be changed.
  virtual void after_kernel(const runtime::Footprint& /*footprint*/) {}
  /// The program has ended in `folder`, and its work on the device would have taken `device_ms`.
  /// The time of its host code is left out, so that each run gives the same figure.
  virtual void at_end(const std::filesystem::path& /*folder*/, double /*device_ms*/) {}
};

}  // namespace wg
