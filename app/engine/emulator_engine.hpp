#pragma once

#include "engine/engine.hpp"

namespace wg {

/// The kernel has something that the emulator lacks.
class EmulatorLacks : public std::runtime_error {
 public:
  explicit EmulatorLacks(const Finding& fault) : std::runtime_error(to_text(fault)) {}
};

/// Runs the kernel's own PTX on all cores. Throws `EmulatorLacks`.
class EmulatorEngine final : public Engine {
 public:
  Rendered render(const Job& job, Target target, const RunControl& control) override;
  Rendered compute(const Job& job, const RunControl& control) override;
};

/// Called for each launch once it is prepared, with the number of threads. It returns an observer
/// for each, which must last until it is called again or the run ends.
using Watchers = std::function<std::vector<Observer*>(const PreparedLaunch&, int threads)>;

/// Runs the first `passes` launches on `memory`. `after_pass` is called while each is still
/// prepared. Throws `EmulatorLacks`.
Rendered emulate(const Plan& plan, int passes, DeviceMemory& memory, const RunControl& control,
                 const Watchers& watchers = {}, const std::function<void()>& after_pass = {});

}  // namespace wg
