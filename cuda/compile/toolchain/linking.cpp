#include "compile/toolchain/linking.hpp"

#include "compile/toolchain/toolchain.hpp"
#include "compile/toolchain/zig.hpp"

namespace wg::toolchain {

ProcessResult link_for_linux(const Paths& inputs, const fs::path& output, Workshop& workshop) {
  const Options& options = workshop.options();
  Words arguments = words_of({"--driver-mode=g++", "-pthread", "-o", output});
  if (options.goal == Options::Goal::SharedLibrary) arguments.emplace_back("-shared");
  for (const fs::path& input : inputs) append(arguments, {input});
  // The runtime library goes first, so that no library of NVIDIA's can take a call from it.
  append(arguments, {"-Wl,--no-as-needed", tools().runtime_library, "-Xlinker", "-rpath",
                     "-Xlinker", runtime_folder(), "-Wl,--as-needed"});
  for (const fs::path& folder : options.library_folders) {
    append(arguments, {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  append(arguments, options.link_flags);
  if (const fs::path& openmp = tools().openmp_library; !openmp.empty()) {
    append(arguments, {openmp, "-Xlinker", "-rpath", "-Xlinker", openmp.parent_path()});
  }
  if (!tools().own_libraries.empty())
    append(arguments, own_library_arguments(tools(), options.goal != Options::Goal::SharedLibrary));
  append(arguments, {"-ldl", "-Wl,--trace"});
  return workshop.run_clang(arguments, inputs);
}

ProcessResult link_for_windows(const Paths& inputs, const fs::path& output, Workshop& workshop) {
  const Tools& found = tools();
  Words command = {found.clang[0],
                   "lld-link",
                   "-lldmingw",
                   "-nologo",
                   "-machine:x64",
                   "-subsystem:console",
                   "-debug:dwarf",
                   "-opt:noicf",
                   "-stack:8388608",
                   "-noimplib",
                   "-alternatename:__image_base__=__ImageBase",
                   "-out:" + output.string()};
  Paths files = inputs;
  // A library that is in none of these folders may be a part of the C library here, as `-lm` is.
  for (const std::string& flag : workshop.options().link_flags) {
    for (const fs::path& folder : workshop.options().library_folders) {
      for (const std::string& name : {"lib" + flag.substr(2) + ".a", flag.substr(2) + ".lib"}) {
        if (flag.starts_with("-l") && is_file(folder / name)) files.push_back(folder / name);
      }
    }
  }
  workshop.add_inputs(files);
  // The runtime library goes first, so that it stands in front of the system's clocks.
  files.push_back(found.runtime_library);
  if (!found.openmp_library.empty()) files.push_back(found.openmp_library);
  for (const char* name : {"crt2.obj", "manifest.obj", "libmingw32.lib", "c++abi.lib", "c++.lib",
                           "unwind.lib", "compiler_rt.lib"}) {
    files.push_back(found.own_libraries / name);
  }
  for (const fs::path& file : files) append(command, {file});
  return workshop.run_tool(std::move(command));
}

}  // namespace wg::toolchain
