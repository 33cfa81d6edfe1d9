#pragma once

#include "platform/process.hpp"
#include "runtime/device/server.hpp"

namespace wg::runtime {

/// Adds the findings about how the program ended, and what it left undone.
void report_ending(Device& device, const Server& server, const ProcessResult& process);

}  // namespace wg::runtime
