#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "compile/hash.hpp"
#include "compile/toolchain/program_cache.hpp"
#include "compile/toolchain/steps.hpp"
#include "core/archive.hpp"
#include "platform/folders.hpp"

namespace wg {
namespace toolchain {
namespace {

/// Of all that decides the result, beside the files that the build reads.
std::string key_of(const BuildRequest& request) {
  Words parts = request.flags;
  for (const fs::path& source : request.sources) append(parts, {source, real_path(source)});
  append(parts, {fs::current_path()});
  if (request.main_text) parts.push_back("text " + hash_of(*request.main_text));
  for (const fs::path& tool :
       {own_executable(), fs::path(tools().clang[0]), tools().libdevice, tools().openmp_library,
        tools().cuda_headers.front(), tools().own_libraries, tools().runtime_library}) {
    std::error_code error;
    parts.push_back(fmt::format("{} {}", tool.string(),
                                fs::last_write_time(tool, error).time_since_epoch().count()));
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    const char* value = std::getenv(name);
    parts.emplace_back(value != nullptr ? value : "");
  }
  return hash_of(to_archive(parts, request.arch, request.confined, request.reads_nearby,
                            request.wants_unoptimized));
}

Workshop::Settings settings_for(const BuildRequest& request) {
  if (request.sources.empty()) throw std::runtime_error("There is no source file to build.");
  Workshop::Settings settings{
      .options = read_options(request.flags),
      .reach = {.is_limited = request.confined, .has_nearby = request.reads_nearby},
      .arch = request.arch,
      .wants_unoptimized = request.wants_unoptimized,
      .main_source = real_path(request.sources[0]),
      .prelude_folder = request.prelude_folder,
      .main_text = request.main_text};
  settings.base_folder = settings.main_source.parent_path();
  Options& options = settings.options;
  options.finds_openmp = true;
  options.goal = Options::Goal::Executable;
  options.dependency_flags.clear();
  options.inputs.insert(options.inputs.begin(), request.sources.begin(), request.sources.end());
  Paths& folders = settings.reach.folders;
  for (const fs::path& input : options.inputs) folders.push_back(real_path(input).parent_path());
  if (!request.top_folder.empty()) folders.push_back(real_path(request.top_folder));
  append(folders, options.include_folders);
  append(folders, options.system_folders);
  return settings;
}

/// clang wants a file even where it is given the text, so it gets an empty one of the same name.
fs::path placeholder_for(const fs::path& source) {
  const fs::path folder = lasting_folder("placeholders");
  if (!is_file(folder / source.filename())) write_file(folder / source.filename(), "");
  return folder / source.filename();
}

fs::path build_in(Workshop& workshop) {
  Paths sources;
  Paths linked;
  for (const fs::path& input : workshop.options().inputs) {
    (workshop.options().language_of(input) == Language::Linkable ? linked : sources)
        .push_back(input);
  }
  Paths objects;
  for (const ObjectFile& object : compile_objects(sources, workshop))
    objects.push_back(object.path);
  append(objects, linked);
  return link_program(objects, workshop);
}

}  // namespace
}  // namespace toolchain

BuiltProgram build_program(const BuildRequest& request, const std::stop_token& stop) {
  using namespace toolchain;
  if (request.main_text && !is_file(request.sources.at(0))) {
    BuildRequest placed = request;
    placed.sources[0] = placeholder_for(request.sources[0]);
    return build_program(placed, stop);
  }
  Workshop::Settings settings = settings_for(request);
  std::optional<ProgramCache> cache;
  if (request.output.empty()) {
    Paths searched = settings.reach.folders;
    append(searched, settings.options.library_folders);
    if (std::optional<BuiltProgram> known = cache.emplace(key_of(request), searched).find())
      return *known;
  }

  Workshop workshop(std::move(settings), stop);
  try {
    const fs::path made = request.output.extension() == ".o"
                              ? compile_objects(request.sources, workshop).front().path
                              : build_in(workshop);
    if (cache) {
      return cache->store({.executable = made, .warnings = workshop.warnings()},
                          request.sources[0].stem().string() + executable_ending,
                          workshop.inputs());
    }
    fs::copy_file(made, request.output);
    return {.executable = request.output, .warnings = workshop.warnings()};
  } catch (const BuildFailure& failure) {
    return {.faults = failure.faults, .warnings = workshop.warnings()};
  }
}

}  // namespace wg
