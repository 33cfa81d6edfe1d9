// The device half of one .cu file, between clang's front end and its back end.
#pragma once

#include "compile/toolchain/options.hpp"
#include "core/program.hpp"

namespace wg::toolchain {

struct DeviceUnit {
  std::string optimized_ir;    ///< still to be optimized
  std::string unoptimized_ir;  ///< empty where it is not wanted
  /// The user's own, with the main one first. Each name is the file's whole path.
  std::vector<SourceFile> files;
  std::vector<Signature> kernels;  ///< with no resources yet, and with names that may repeat
  std::vector<Variable> variables;
  Words managed_symbols;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(optimized_ir, unoptimized_ir, files, kernels, variables, managed_symbols);
  }
};

/// `ir` is what clang's front end made, with full debug information. Only the functions of `files`
/// keep their line numbers, so code that is inlined from a library gets the line of its call.
DeviceUnit make_device_unit(std::string_view ir, std::vector<SourceFile> files,
                            const Options& options, bool wants_unoptimized);

/// What the debug information of a unit calls one of its files. It needs no escapes in PTX.
std::string file_label(const SourceFile& file);

}  // namespace wg::toolchain
