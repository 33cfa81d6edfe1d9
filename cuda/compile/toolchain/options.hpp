// nvcc's command line.
#pragma once

#include "compile/toolchain/files.hpp"

namespace wg::toolchain {

enum class Language : std::uint8_t { Cuda, Cpp, C, Linkable };

struct Options {
  enum class Goal : std::uint8_t {
    Executable,
    SharedLibrary,
    Archive,
    Object,
    DeviceLink,
    Ptx,
    Preprocessed,
    Dependencies,
    Version,
  };
  Goal goal = Goal::Executable;
  Paths inputs;  ///< as they were typed
  fs::path output;
  fs::path output_folder;
  std::string language;  ///< of `-x`; empty to go by each file's name

  Paths include_folders;  ///< these three are absolute
  Paths system_folders;
  Paths forced_includes;
  Words macros;            ///< "-DNAME=1" and "-UNAME", in order
  int standard = 17;       ///< of C++
  Words host_flags;        ///< for clang
  Words dependency_flags;  ///< `-MD`, `-MF FILE` and the like, for clang
  bool uses_openmp = false;
  bool finds_openmp = false;  ///< whether OpenMP is also on for a source that uses it
  bool shows_warnings = true;

  bool is_relocatable = false;  ///< -rdc=true: device code may use that of other files
  bool fuses_multiply_add = true;
  bool has_fast_functions = false;
  bool flushes_subnormals = false;
  bool has_precise_division = true;
  bool has_precise_root = true;
  int max_registers = 0;
  bool shows_resources = false;  ///< -Xptxas -v

  Paths library_folders;
  Words link_flags;  ///< `-lNAME` and `-Wl,...`, in order

  bool is_verbose = false;
  bool is_dry_run = false;
  bool runs = false;
  Words run_arguments;

  Language language_of(const fs::path& input) const;
};

/// Whether a folder of headers is a CUDA Toolkit's. Such a folder is never searched at the user's
/// word, since its headers may not match the runtime library.
bool is_of_a_toolkit(const fs::path& folder);

/// Throws `std::runtime_error` for an option that nvcc lacks.
Options read_options(const Words& arguments);

}  // namespace wg::toolchain
