#include "compile/built_in.hpp"

#include <algorithm>
#include <mutex>

#include "compile/built_in_request.hpp"
#include "compile/packing.hpp"
#include "core/archive.hpp"
#include "platform/folders.hpp"

namespace wg {
namespace {

/// Null where the build has not compiled it.
const EmbeddedFile* find_precompiled(const std::string& key) {
  const auto file = std::ranges::find(precompiled_programs(), key, &EmbeddedFile::name);
  return file != precompiled_programs().end() ? &*file : nullptr;
}

ProgramPtr unpack_or_compile(const std::string& path, const Defines& defines,
                             const std::stop_token& stop) {
  const EmbeddedFile* file = find_precompiled(built_in_key(path, defines));
  if (file == nullptr) return compile(built_in_request(built_in_files(), path, defines), stop);
  Program program;
  from_archive(unpacked(file->text).value(), program);
  return std::make_shared<const Program>(std::move(program));
}

std::vector<Defines> usual_defines(const std::string& path) {
  return precompiled_defines({path, std::string(embedded_text(built_in_files(), path))});
}

}  // namespace

ProgramPtr built_in_program(const std::string& path, const Defines& defines,
                            const std::stop_token& stop) {
  static std::mutex mutex;
  static std::map<std::string, ProgramPtr> in_use;
  const std::string key = built_in_key(path, defines);
  std::unique_lock lock(mutex);
  if (const auto known = in_use.find(key); known != in_use.end()) return known->second;
  lock.unlock();
  ProgramPtr program = unpack_or_compile(path, defines, stop);
  if (!program || std::ranges::count(usual_defines(path), defines) == 0) return program;
  lock.lock();
  return in_use.emplace(key, std::move(program)).first->second;
}

void cache_built_in_programs(const std::string& first_folder, int arch,
                             const std::stop_token& stop) {
  if (cache_folder().empty() || compiler_info().version == 0) return;
  std::vector<std::pair<std::string, Defines>> wanted;
  for (const auto& [name, text] : built_in_files()) {
    if (!name.ends_with(".cu") || arch < least_arch(text)) continue;
    const std::string path(name);
    for (Defines& defines : usual_defines(path)) wanted.emplace_back(path, std::move(defines));
  }
  std::ranges::stable_partition(
      wanted, [&](const auto& each) { return each.first.starts_with(first_folder); });
  for (const auto& [path, defines] : wanted) {
    if (arch == reference_arch && find_precompiled(built_in_key(path, defines)) != nullptr)
      continue;
    const ProgramPtr program = unpack_or_compile(path, defines, stop);
    if (!program || stop.stop_requested()) return;
    if (best_arch(*program, arch)) continue;
    CompileRequest request = request_of(*program);
    request.archs = {arch};
    compile(request, stop);
  }
}

}  // namespace wg
