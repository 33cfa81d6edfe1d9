// A source file and the headers of its own, as found before the compiler starts.
#pragma once

#include <map>
#include <optional>

#include "compile/toolchain/options.hpp"

namespace wg::toolchain {

/// Which of the user's files a build may read.
struct Reach {
  bool is_limited = false;
  Paths folders;            ///< anything in these
  bool has_nearby = false;  ///< and headers a few folders above them
};

struct SourceText {
  std::string saved;     ///< the file's bytes
  std::string compiled;  ///< what clang is given in their place, with the same lines
};

struct Sources {
  std::map<fs::path, SourceText> files;  ///< by real path
  bool uses_openmp = false;
  bool uses_cuda_cpp = false;  ///< Thrust, CUB or another library that needs C++17
  bool has_device_code = false;
  bool starts_with_iostream = false;  ///< only other standard headers come before that one
};

/// Follows every `#include` that names its file plainly, whatever `#if` it is under.
/// `own_text`, where it is given, stands in for what `source` holds.
Sources scan_sources(const fs::path& source, const Options& options, const Reach& reach,
                     const std::optional<std::string>& own_text = {});

/// `text` with what only nvcc accepts rewritten for clang. Lines and columns stay as they are.
std::string in_clangs_dialect(std::string text);

/// Rewrites the `__shared__` variable that is declared at that place so that it has no constructor,
/// which nvcc would not call and clang refuses. Returns whether it could.
bool drop_shared_constructor(std::string& text, int line, int column);

}  // namespace wg::toolchain
