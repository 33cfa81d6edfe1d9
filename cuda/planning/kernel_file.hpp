#pragma once

#include "planning/directives.hpp"

namespace wg {

struct FilterInputs;
struct Problem;

/// A kernel's text and what its `//@` lines say: a user's file, or one of a filter's.
struct KernelFile {
  SourceFile source;
  std::filesystem::path folder;  ///< of its includes and data files; empty for a built-in one
  std::string built_in;          ///< its name among `built_in_files()`; empty for a user's
  Directives directives;
  std::vector<SourceFile> headers;  ///< taken in place of the folder's files of those names
  /// Works out the numbers and tables of the filter that its `filter` line names, if any.
  FilterInputs (*filter_inputs)(const KernelFile&, const Problem&) = nullptr;
  bool reads_nearby = false;  ///< as `CompileRequest` has it
};

/// Whether `path` is taken for a kernel rather than an image.
bool is_kernel_path(const std::string& path);

}  // namespace wg
