#pragma once

#include "platform/linux/supervisor_link.hpp"

namespace wg {

/// Runs a program with the user's own rights, and then ends whatever it left running.
RunReport run_plain(const RunOrder& order, int socket);

}  // namespace wg
