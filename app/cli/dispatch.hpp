#pragma once

namespace wg {

/// Does what the command line asks, and returns the exit code. Every error becomes a message.
int dispatch(int argc, char** argv);

}  // namespace wg
