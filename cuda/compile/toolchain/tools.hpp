// Where clang, CUDA's headers and warpglass's own parts of the toolchain are.
#pragma once

#include "compile/toolchain/files.hpp"
#include "platform/program_target.hpp"

namespace wg::toolchain {

struct Tools {
  Words clang;              ///< the command that starts it
  fs::path clang_root;      ///< which holds its bin and lib
  fs::path cuda_wrappers;   ///< the folder of its headers for CUDA
  fs::path clang_headers;   ///< its own, such as <stddef.h>
  fs::path openmp_library;  ///< empty where it is not installed

  /// These two are set where it is Zig's clang, and the system has no C++ library to build against,
  /// as Windows never has.
  Words library_flags;     ///< for the headers of Zig's own C and C++ libraries
  fs::path own_libraries;  ///< the folder of those libraries, and on Linux of a linker

  Paths cuda_headers;
  fs::path libdevice;  ///< CUDA's math functions, as LLVM bitcode
  int cuda_major = 0;
  int cuda_minor = 0;

  fs::path runtime_library;
  fs::path own_headers;       ///< which go before CUDA's
  fs::path fallback_headers;  ///< for those that the system may lack

  /// All that a compiler needs to read, beside the system's files and the program's.
  Paths readable() const;
};

/// Throws `std::runtime_error`, which says what to install.
const Tools& tools();

}  // namespace wg::toolchain
