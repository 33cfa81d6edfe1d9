// What each kernel takes of an SM, as NVIDIA's own assembler works it out for the user's kernels.
#pragma once

#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

/// Sets each kernel's `resources`. `paths` are those of the program's files. Throws `BuildFailure`
/// for what the assembler refuses under nvcc too, such as too much shared memory.
void find_resources(Program& program, const Paths& paths, Workshop& workshop);

/// The place in the user's files of the instruction at `lines[index]`, or line 0 if it has none.
Place place_in_ptx(const Program& program, const std::vector<std::string_view>& lines,
                   std::size_t index);

}  // namespace wg::toolchain
