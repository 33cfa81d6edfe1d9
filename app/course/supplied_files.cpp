#include "course/supplied_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compile/source_file.hpp"
#include "compile/text/token.hpp"
#include "core/plan.hpp"
#include "files/recovery.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

KernelError missing_file(const Exercise& exercise, int line, const std::string& path) {
  return {exercise.file_name(), line,
          fmt::format("there is no file `{}` in the exercise's folder", path)};
}

}  // namespace

std::vector<std::string> includes_of(const SourceFile& file) {
  std::vector<std::string> names;
  const Tokens tokens = tokens_of(file);
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    if (tokens[at - 2] != "#" || tokens[at - 1] != "include") continue;
    std::string name = tokens[at].text;
    while (name.starts_with('<') && !name.ends_with('>') && at + 1 < tokens.size() &&
           tokens[at + 1].part == Token::Part::Directive) {
      name += tokens[++at].text;
    }
    if (name.size() > 2 && (name[0] == '"' || name[0] == '<'))
      names.push_back(name.substr(1, name.size() - 2));
  }
  return names;
}

bool is_file_below(const fs::path& file, const fs::path& folder) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  const fs::path below = fs::relative(file, folder.empty() ? "." : folder, error);
  return !below.empty() && *below.begin() != "..";
}

std::vector<SourceFile> handed_out_headers(const Exercise& exercise) {
  constexpr std::size_t most_files = 256;
  const fs::path folder = exercise.folder();
  std::vector<SourceFile> files{{exercise.file_name(), exercise.skeleton}};
  const auto add = [&](const fs::path& name) {
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored) &&
        !is_same_file(folder / name, exercise.answer.path) &&
        std::ranges::count(files, name.generic_string(), &SourceFile::name) == 0) {
      files.push_back({name.generic_string(), read_source_file(folder / name).text});
    }
  };
  for (const std::string& source : exercise.sources) {
    if (!is_file_below(folder / source, folder)) throw missing_file(exercise, 0, source);
    if (is_same_file(folder / source, exercise.answer.path)) {
      throw KernelError(exercise.file_name(), 0,
                        "a `//@ source:` line names this file, which would hand out the answer");
    }
    add(source);
  }
  for (std::size_t i = 0; i < std::min(files.size(), most_files) && !exercise.is_built_in; ++i) {
    for (const std::string& name : includes_of(files[i]))
      add((fs::path(files[i].name).parent_path() / name).lexically_normal());
  }
  files.erase(files.begin());
  return files;
}

std::vector<NamedFile> data_files_of(const Exercise& exercise, const Case& each) {
  const fs::path folder = exercise.folder();
  std::vector<NamedFile> files = each.data;
  for (const std::string& word : each.arguments) {
    const fs::path name =
        fs::path(word.substr(word.starts_with('-') ? word.find('=') + 1 : 0)).lexically_normal();
    // The lecturer may have left the output file there, from a run of the answer.
    if (exercise.is_built_in || name.empty() || name.has_root_path() || *name.begin() == ".." ||
        name == each.output_file.name ||
        std::ranges::count(files, name.generic_string(), &NamedFile::name) > 0) {
      continue;
    }
    std::error_code ignored;
    if (fs::is_regular_file(folder / name, ignored))
      files.push_back({name.generic_string(), name.generic_string()});
  }
  for (const NamedFile& file : files) {
    if (!is_file_below(folder / file.path, folder))
      throw missing_file(exercise, each.line, file.path);
    for (const std::string& secret :
         {exercise.file_name(), each.output_path, each.output_file.path}) {
      if (!is_same_file(folder / file.path, folder / secret)) continue;
      throw KernelError(exercise.file_name(), each.line,
                        fmt::format("the case `{}` gives the program `{}`, which holds the answer. "
                                    "Remove that from its arguments and its data.",
                                    each.name, file.path));
    }
  }
  return files;
}

std::string bytes_for_case(const Exercise& exercise, const Case& each, const std::string& path) {
  const fs::path file = exercise.folder() / path;
  std::optional<std::string> bytes;
  if (is_file_below(file, exercise.folder())) bytes = file_bytes(file, max_buffer_bytes);
  if (!bytes) throw missing_file(exercise, each.line, path);
  return std::move(*bytes);
}

std::set<std::string> handed_out_files(const Exercise& exercise) {
  std::set<std::string> paths;
  const auto add = [&](const fs::path& named) {
    const fs::path path = named.lexically_normal();
    std::error_code ignored;
    if (!path.empty() && !path.has_root_path() && *path.begin() != ".." &&
        fs::is_regular_file(exercise.folder() / path, ignored)) {
      paths.insert(path.generic_string());
    }
  };
  for (const auto& [name, line] : read_directives({"the skeleton", exercise.skeleton}).args) {
    const auto* buffer = std::get_if<BufferValue>(&line.value);
    if (buffer != nullptr && buffer->data == Data::File) add(buffer->file);
  }
  for (const SourceFile& header : handed_out_headers(exercise)) add(header.name);
  for (const Case& each : exercise.cases) {
    if (each.is_hidden) continue;
    add(each.input_path);
    for (const NamedFile& file : data_files_of(exercise, each)) add(file.path);
  }
  return paths;
}

std::vector<fs::path> files_of_exercise(const Exercise& exercise) {
  if (exercise.is_built_in) return {};
  std::set<std::string> paths = handed_out_files(exercise);
  paths.insert(exercise.results_path);
  for (const Case& each : exercise.cases) {
    paths.insert({each.input_path, each.output_path, each.output_file.path});
    for (const NamedFile& file : data_files_of(exercise, each)) paths.insert(file.path);
  }
  paths.erase("");
  std::vector<fs::path> files{exercise.answer.path};
  for (const std::string& path : paths) files.push_back(exercise.folder() / path);
  return files;
}

}  // namespace wg
