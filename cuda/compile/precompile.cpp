// The build's tool that compiles the built-in kernel files.
// Usage: precompile OUTPUT.cpp ARCHS WANTED FOLDER FILE...
// ARCHS is as "75,80". Each FILE is below FOLDER, and is compiled if WANTED names it or is "all".
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>

#include "compile/built_in_request.hpp"
#include "compile/hash.hpp"
#include "compile/packing.hpp"
#include "compile/source_file.hpp"
#include "core/archive.hpp"
#include "platform/child.hpp"
#include "platform/system.hpp"

namespace wg {
namespace {

struct Task {
  std::string key;
  CompileRequest request;
  std::string packed_program;
};

void run_tasks(std::vector<Task>& tasks) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tasks.size(); i = next++) {
      try {
        const ProgramPtr program = compile(tasks[i].request);
        for (const Diagnostic& warning : program->warnings) {
          fmt::print(stderr, "{}: {}\n", tasks[i].key, to_text(warning));
        }
        tasks[i].packed_program = packed(to_archive(*program));
      } catch (const KernelError& error) {
        next = tasks.size();
        throw std::runtime_error(
            fmt::format("{} does not compile:\n{}", tasks[i].key, error.what()));
      }
    }
  };
  std::vector<std::future<void>> workers(std::min(usable_cores(), 8));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

/// Adds the files to `blob`, and returns a function that lists them.
std::string table_of(std::string_view function, std::span<const EmbeddedFile> files,
                     std::string& blob) {
  std::string rows;
  for (const EmbeddedFile& file : files) {
    rows += fmt::format("    {{\"{}\", {{wg_built_in + {}, {}}}}},\n", file.name, blob.size(),
                        file.text.size());
    blob += file.text;
  }
  return fmt::format(
      "std::span<const EmbeddedFile> {}() {{\n"
      "  static const std::array<EmbeddedFile, {}> files{{{{\n{}  }}}};\n  return files;\n}}\n",
      function, files.size(), rows);
}

void write_whole(const std::string& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

void precompile(const std::vector<std::string>& arguments) {
  const std::string& output = arguments.at(1);
  std::vector<int> archs;
  std::istringstream list(arguments.at(2));
  for (std::string arch; std::getline(list, arch, ',');) {
    archs.push_back(std::stoi(arch));
    if (compiler_info().version > 0 &&
        std::ranges::count(compiler_info().archs, archs.back()) == 0) {
      fmt::print(stderr, "warning: {} makes no code for sm_{}\n", compiler_info().library, arch);
    }
  }
  std::map<std::string, std::string> texts;
  for (std::size_t i = 5; i < arguments.size(); ++i) {
    texts[arguments[i]] = read_source_file(arguments[4] + "/" + arguments[i]).text;
  }
  std::vector<EmbeddedFile> files;
  files.reserve(texts.size());
  for (const auto& [path, text] : texts) files.push_back({path, text});

  std::vector<Task> tasks;
  for (const auto& [path, text] : texts) {
    const bool is_wanted = arguments[3] == "all" || arguments[3].find(path) != std::string::npos;
    if (!path.ends_with(".cu") || !is_wanted) continue;
    for (const Defines& defines : precompiled_defines({path, text})) {
      Task& task = tasks.emplace_back(
          Task{built_in_key(path, defines), built_in_request(files, path, defines)});
      task.request.archs = archs;
      std::erase_if(task.request.archs, [&](int arch) { return arch < least_arch(text); });
    }
  }
  run_tasks(tasks);
  std::vector<EmbeddedFile> programs;
  programs.reserve(tasks.size());
  for (const Task& task : tasks) programs.push_back({task.key, task.packed_program});

  std::string blob;
  std::string tables = table_of("built_in_files", files, blob);
  tables += table_of("precompiled_programs", programs, blob);
  write_whole(output + ".bin", blob);
  // The hash makes the source change with the blob, which compiler caches cannot see otherwise.
  write_whole(output, fmt::format(R"(#include <array>
#include "core/embedded_file.hpp"
#include "platform/constant_section.hpp"
asm(WG_CONSTANTS_BEGIN "wg_built_in: .incbin \"{}.bin\"\n.ascii \"{}\"" WG_CONSTANTS_END);
extern "C" const char wg_built_in[];
namespace wg {{
{}}}
)",
                                  output, hash_of(blob), tables));
}

}  // namespace
}  // namespace wg

int main(int argc, char** argv) {
  try {
    if (wg::child_role(argc, argv) == wg::compiler_role) return wg::serve_compiler();
    wg::precompile({argv, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
