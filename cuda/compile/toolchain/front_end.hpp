// From one source file to LLVM's intermediate code.
#pragma once

#include "compile/toolchain/workshop.hpp"

namespace wg::toolchain {

struct Halves {
  std::string host_ir;
  std::string device_ir;  ///< empty for a file that is not CUDA
  /// The user's files that were read, with the main one first. Each name is a whole path.
  std::vector<SourceFile> files;
};

/// Gives its warnings to the workshop. Throws `BuildFailure`.
Halves compile_halves(const fs::path& source, Workshop& workshop);

/// What the host's preprocessor prints for `-E`, `-M` or `-MM`. Throws `BuildFailure`.
std::string preprocess(const fs::path& source, Workshop& workshop);

}  // namespace wg::toolchain
