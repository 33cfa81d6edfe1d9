#pragma once

#include "platform/linux/supervisor_link.hpp"

namespace wg {

/// Runs a program within the order's `confinement`. The supervisor traces each of its threads. So
/// it counts them before they run, and the kernel kills them all if the supervisor itself dies.
RunReport run_confined(RunOrder order, int socket);

}  // namespace wg
