// The linker's run. Its output lists the files that it has read, where it can.
#pragma once

#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

ProcessResult link_for_linux(const Paths& inputs, const fs::path& output, Workshop& workshop);
ProcessResult link_for_windows(const Paths& inputs, const fs::path& output, Workshop& workshop);

}  // namespace wg::toolchain
