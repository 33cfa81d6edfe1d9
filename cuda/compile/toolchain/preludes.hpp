// Most of a small program's build goes into CUDA's headers. Many builds can share that work.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

class Workshop;

/// The prelude as a precompiled header for these flags, in the folder `Settings::prelude_folder`.
/// It is made if need be, and no text of the user's goes into it. Empty where clang cannot make it.
/// Several threads and processes may share the folder.
fs::path precompiled_prelude(const Words& flags, Workshop& workshop);

}  // namespace wg::toolchain
