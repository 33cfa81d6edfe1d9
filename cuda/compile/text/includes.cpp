#include "compile/text/includes.hpp"

#include "compile/source_file.hpp"
#include "compile/text/token.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

bool stays_below(const fs::path& relative) {
  return !relative.empty() && !relative.has_root_path() && *relative.begin() != "..";
}

}  // namespace

bool is_nearby_header(const fs::path& file, fs::path folder) {
  constexpr int levels_above = 3;
  for (int i = 0; i < levels_above && folder.parent_path() != folder.root_path(); ++i) {
    folder = folder.parent_path();
  }
  return stays_below(file.lexically_relative(folder)) &&
         Token{file.extension().string()}.is_any(
             {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".cu", ".cpp", ".c"});
}

std::optional<SourceFile> find_local_header(const CompileRequest& request,
                                            const std::string& includer, const std::string& name) {
  for (const fs::path& base : {fs::path(includer).parent_path(), fs::path()}) {
    const fs::path path = (base / name).lexically_normal();
    if (path.has_root_path()) continue;
    const auto at_hand = std::ranges::find(request.files, path.generic_string(), &SourceFile::name);
    if (at_hand != request.files.end()) return *at_hand;
    if (request.folder.empty()) continue;
    std::error_code error;
    const fs::path folder = fs::canonical(request.folder, error);
    const fs::path real = error ? folder : fs::canonical(folder / path, error);
    if (error) continue;
    const bool may_read = (stays_below(path) && stays_below(real.lexically_relative(folder))) ||
                          (request.reads_nearby && is_nearby_header(real, folder));
    if (may_read && fs::is_regular_file(real, error)) {
      return SourceFile{path.generic_string(), read_source_file(real).text};
    }
  }
  return std::nullopt;
}

bool is_device_header(const std::string& name, const std::vector<std::string>& folders) {
  constexpr std::string_view starts[] = {
      "cooperative_groups", "cuda_fp",    "cuda_bf16",   "cuda_pipeline",
      "cuda_awbarrier",     "mma.h",      "cuComplex.h", "math_constants",
      "curand_kernel",      "cuda/",      "nv/target",   "cub/block/",
      "cub/warp/",          "cub/thread/"};
  const auto exists_in = [&](const std::string& folder) {
    std::error_code error;
    return fs::is_regular_file(fs::path(folder) / name, error);
  };
  return name.find("..") == std::string::npos &&
         std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); }) &&
         std::ranges::any_of(folders, exists_in);
}

bool is_installed_header(const std::string& name, const std::vector<std::string>& folders) {
  const auto exists_in = [&](const std::string& folder) {
    std::error_code error;
    return fs::is_regular_file(fs::path(folder) / name, error);
  };
  // The C++ library's headers have no ending, and those in sys/ are in a folder for the processor.
  // A machine with no compiler has none of the C library's either.
  const bool is_of_c = Token{name}.is_any(
      {"complex.h", "ctype.h", "errno.h", "fcntl.h", "fenv.h", "getopt.h", "inttypes.h", "locale.h",
       "malloc.h", "memory.h", "pthread.h", "setjmp.h", "signal.h", "stdarg.h", "string.h",
       "strings.h", "time.h", "unistd.h", "wchar.h"});
  return is_of_c || name.find('.') == std::string::npos || name.starts_with("sys/") ||
         (stays_below(fs::path(name).lexically_normal()) &&
          (exists_in("/usr/include") || std::ranges::any_of(folders, exists_in)));
}

bool is_implied_header(const std::string& name) {
  return Token{name}.is_any({"cuda.h",
                             "cuda_runtime.h",
                             "cuda_runtime_api.h",
                             "device_launch_parameters.h",
                             "device_functions.h",
                             "device_atomic_functions.h",
                             "vector_types.h",
                             "vector_functions.h",
                             "assert.h",
                             "cassert",
                             "float.h",
                             "cfloat",
                             "limits.h",
                             "climits",
                             "limits",
                             "math.h",
                             "cmath",
                             "stddef.h",
                             "cstddef",
                             "stdint.h",
                             "cstdint",
                             "stdio.h",
                             "cstdio",
                             "stdlib.h",
                             "cstdlib",
                             "stdbool.h",
                             "type_traits"});
}

}  // namespace wg
