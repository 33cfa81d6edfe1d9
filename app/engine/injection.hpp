// Failures on demand, so that the recovery can be tested and rehearsed.
#pragma once

#include "gpu/device.hpp"

namespace wg {

enum class Injection { None, OutOfMemory, Registration, Fatal };

/// From WARPGLASS_INJECT: out-of-memory, registration or fatal. Throws `OptionError`.
Injection injection_from_environment();

/// `opened` with the failure built in. A real GPU really fails, the fatal error after some good
/// launches. Where there is none, a stand-in fails at its first use, and so never gives a time.
OpenedDevice inject(OpenedDevice opened, Injection injection);

/// The GPU, with any failure that the environment asks for.
OpenedDevice open_machine_device();

}  // namespace wg
