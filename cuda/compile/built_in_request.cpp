#include "compile/built_in_request.hpp"

#include <fmt/core.h>

#include <sstream>
#include <utility>

#include "compile/source_file.hpp"

namespace wg {

CompileRequest built_in_request(std::span<const EmbeddedFile> files, const std::string& path,
                                const Defines& defines) {
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  CompileRequest request{
      .files = {{path.substr(folder.size()), std::string(embedded_text(files, path))}},
      .defines = defines,
      .max_seconds = 1800};  // in a build or in the background, it may share its core with anything
  constexpr std::string_view key = "//@ kernel: ";
  for (const std::string_view line : lines_of(request.files[0].text)) {
    if (line.starts_with(key) && line.ends_with('>'))
      request.kernels.emplace_back(line.substr(key.size()));
  }
  for (const EmbeddedFile& file : files) {
    if (file.name.starts_with(folder) && file.name.ends_with(".cuh")) {
      request.files.push_back(
          {std::string(file.name.substr(folder.size())), std::string(file.text)});
    }
  }
  return request;
}

std::vector<Defines> precompiled_defines(const SourceFile& file) {
  constexpr std::string_view key = "//@ precompile:";
  std::vector<Defines> combinations(1);
  int line_number = 0;
  for (const std::string_view line : lines_of(file.text)) {
    ++line_number;
    if (!line.starts_with(key)) continue;
    std::istringstream ranges{std::string(line.substr(key.size()))};
    for (std::string range; std::getline(ranges, range, ',');) {
      std::istringstream words(range);
      std::string name;
      std::string rest;
      int first = 0;
      int last = 0;
      if (!(words >> name >> first) || words.get() != '.' || words.get() != '.' ||
          !(words >> last) || words >> rest || last < first) {
        throw KernelError(file.name, line_number,
                          "precompile takes ranges: RADIUS 1..31, ALIGNED 0..1");
      }
      for (Defines& defines : std::exchange(combinations, {})) {
        for (int value = first; value <= last; ++value) {
          defines[name] = std::to_string(value);
          combinations.push_back(defines);
        }
      }
    }
  }
  return combinations;
}

int least_arch(std::string_view text) {
  constexpr std::string_view key = "//@ needs-arch:";
  int arch = 0;
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with(key)) std::istringstream(std::string(line.substr(key.size()))) >> arch;
  }
  return arch;
}

std::string built_in_key(const std::string& path, const Defines& defines) {
  std::string key = path;
  for (const auto& [name, value] : defines) key += fmt::format(" {}={}", name, value);
  return key;
}

}  // namespace wg
