#include "compile/toolchain/zig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compile/hash.hpp"
#include "compile/toolchain/toolchain.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"
#include "platform/process.hpp"

namespace wg::toolchain {
namespace {

/// What Zig builds for a C++ program, in the order in which they are linked.
constexpr std::array zig_libraries{
    "libc++.a",   "libc++abi.a", "libunwind.a", "libm.so.6",        "libpthread.so.0", "libc.so.6",
    "libdl.so.2", "librt.so.1",  "libld.so.2",  "libc_nonshared.a", "libcompiler_rt.a"};
constexpr const char* start_up_object = "Scrt1.o";
/// It is written last, so a folder that has it is whole.
constexpr const char* zig_flags_file = "flags";

bool system_has_cpp_library() {
  std::error_code error;
  return fs::is_directory("/usr/include/c++", error) && is_file("/usr/bin/ld");
}

/// The folders and macros that Zig gave its clang for `source`. Its log is relative to its folder.
std::string library_flags_in(std::string_view log, const fs::path& source) {
  const Words words = split(between(log, source.filename().string() + " ", "\n"), " ");
  std::string flags;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] == "-isystem") flags += words[i + 1] + '\n';
    if (words[i].starts_with("-D_")) flags += words[i] + '\n';
  }
  return flags;
}

/// Has Zig link an empty program, and keeps the libraries that it builds on the way.
void build_own_libraries(const fs::path& zig, const fs::path& folder) {
  std::fputs(
      "warpglass: building the C++ library for your programs. This takes a minute or two, once.\n",
      stderr);
  const ScratchFolder scratch;
  const fs::path source = scratch.path() / "empty-program.cpp";
  write_file(source, "int main() {}\n");
  const ProcessResult result = run_process(
      {.command = words_of({zig, "c++", "-target", "x86_64-linux-gnu.2.28", "-O2", "-s", "-w",
                            "-fPIE", "-pie", source, "-o", scratch.path() / "empty"}),
       .folder = zig.parent_path(),
       .environment = {{"ZIG_GLOBAL_CACHE_DIR", scratch.path().string()},
                       {"ZIG_LOCAL_CACHE_DIR", scratch.path().string()},
                       {"ZIG_VERBOSE_CC", "1"}}});
  if (!result.succeeded()) {
    throw std::runtime_error(fmt::format("Zig could not build the C++ library: it {}. {}",
                                         result.how(), between(result.errors, "error: ", "\n")));
  }
  for (const fs::path& made : fs::recursive_directory_iterator(scratch.path())) {
    const std::string name = made.filename().string();
    if (name != start_up_object && std::ranges::count(zig_libraries, name) == 0) continue;
    write_file(folder / name, read_file(made));
    // This is the name that a flag such as -lm looks for.
    if (contains(name, ".so.")) write_file(folder / fs::path(name).stem(), read_file(made));
  }
  write_file(folder / "libstdc++.a", "!<arch>\n");  // empty, for a Makefile that asks for it
  std::string quoted = zig.string();
  replace_all(quoted, "'", R"('\'')");
  write_file(folder / "ld.lld", fmt::format("#!/bin/sh\nexec '{}' ld.lld \"$@\"\n", quoted));
  fs::permissions(folder / "ld.lld", fs::perms::owner_all);
  write_file(folder / "draft", library_flags_in(result.errors, source));
  fs::rename(folder / "draft", folder / zig_flags_file);
}

fs::path own_libraries_of(const fs::path& zig) {
  const std::string identity = fmt::format("{} {}", zig.string(), fs::file_size(zig));
  fs::path folder = lasting_folder(fs::path("libraries") / hash_of(identity).substr(0, 12));
  const FileLock lock = FileLock::wait_for_folder(folder);
  if (!is_file(folder / zig_flags_file)) build_own_libraries(zig, folder);
  return folder;
}

}  // namespace

bool take_zig(Tools& found) {
  const Paths places = python_package_folders();
  const std::string program = std::string("ziglang/zig") + executable_ending;
  const auto place = std::ranges::find_if(
      places, [&](const fs::path& folder) { return is_file(folder / program); });
  // Zig leaves out clang's headers for CUDA, so the wheel has them.
  const fs::path wrappers = runtime_folder() / "clang";
  if (place == places.end() || !is_file(wrappers / "__clang_cuda_runtime_wrapper.h")) return false;

  const fs::path zig = real_path(*place / program);
  found.clang_root = zig.parent_path();
  found.clang_headers = found.clang_root / "lib/include";
  found.cuda_wrappers = wrappers;
  found.clang = words_of(
      {zig, "clang", "-target", program_triple, "-resource-dir", found.clang_root / "lib"});
  if (!programs_are_for_windows && system_has_cpp_library()) return true;

  // Those for Windows take long to build, so the wheel has them.
  found.own_libraries =
      programs_are_for_windows ? runtime_folder() / "libraries" : own_libraries_of(zig);
  // The macro lets CUDA's headers take LLVM's C++ library.
  found.library_flags = {"-nostdinc", "-nostdinc++", "-D_ALLOW_UNSUPPORTED_LIBCPP"};
  for (const std::string& line : split(read_file(found.own_libraries / zig_flags_file), "\n")) {
    append(found.library_flags,
           line.starts_with('-') ? Words{line} : words_of({"-isystem", found.clang_root / line}));
  }
  return true;
}

Words own_library_arguments(const Tools& found, bool is_executable) {
  const fs::path& folder = found.own_libraries;
  Words arguments =
      words_of({"-nostdlib", "--ld-path=" + (folder / "ld.lld").string(), "-L", folder});
  if (is_executable) append(arguments, {folder / start_up_object});
  for (const char* name : zig_libraries) append(arguments, {folder / name});
  return arguments;
}

}  // namespace wg::toolchain
