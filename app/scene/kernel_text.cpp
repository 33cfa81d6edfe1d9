#include "scene/kernel_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compile/built_in.hpp"
#include "compile/source_file.hpp"

namespace wg {
namespace {

constexpr std::string_view header_end = "// ---- end of ";

/// The key and the value of a well-formed `//@` line; both empty for a line of code.
std::pair<std::string, std::string> directive_in(std::string_view line) {
  return is_directive(line) ? read_override(line) : std::pair<std::string, std::string>{};
}

bool is_launch_key(const std::string& key) {
  return key == "block" || key == "blocks" || key == "shared-bytes";
}

void append_with_headers(const std::filesystem::path& file, std::set<std::string>& seen,
                         std::string& text) {
  static const std::set<std::string> dropped_keys{"rung", "idea", "spoils", "precompile"};
  constexpr std::string_view include = "#include \"";
  for (const std::string_view line :
       lines_of(embedded_text(built_in_files(), file.generic_string()))) {
    if (line.starts_with(include)) {
      const std::string_view name = line.substr(include.size(), line.rfind('"') - include.size());
      if (!seen.emplace(name).second) continue;
      text += fmt::format("// ---- {}\n", name);
      append_with_headers(file.parent_path() / name, seen, text);
      text += fmt::format("{}{}\n", header_end, name);
    } else if (line != "#pragma once" && !dropped_keys.contains(directive_in(line).first)) {
      text.append(line) += '\n';
    }
  }
}

/// Of the `arg` and `define` lines.
Overrides named_values(const Directives& directives) {
  Overrides values;
  for (const auto& [name, line] : directives.defines)
    values["define " + name] = to_text(line.value);
  for (const auto& [name, line] : directives.args) {
    values["arg " + name] =
        std::visit([](const auto& value) { return to_text(value); }, line.value);
  }
  return values;
}

/// An override can keep a slider's range, and take `result` from another buffer.
Overrides lines_to_write(const SourceFile& source, Overrides lines) {
  Overrides before = named_values(read_directives(source));
  for (const auto& [key, value] : named_values(read_directives(source, lines))) {
    value == before[key] ? void(lines.erase(key)) : void(lines[key] = value);
  }
  return lines;
}

std::string directive_line(const std::string& key, const std::string& value,
                           std::string_view old_line = {}) {
  const std::size_t comment = old_line.find("//", old_line.find(':'));
  return fmt::format("//@ {}: {}{}\n", key, value,
                     comment == old_line.npos ? "" : "  " + std::string(old_line.substr(comment)));
}

}  // namespace

std::string new_kernel_text() {
  return R"(// One thread per pixel. `in` is the picture, from 0 to 1,
// and what the kernel stores in `out` is shown.
__global__ void my_kernel(const float* in, float* out,
                          int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    out[y * width + x] = 1.0f - in[y * width + x];
  }
}
)";
}

StandaloneText standalone_text(const std::string& built_in) {
  std::set<std::string> seen;
  std::string text;
  append_with_headers(built_in, seen, text);
  while (text.ends_with("\n\n")) text.pop_back();
  const std::size_t last = text.rfind(header_end);
  if (last == text.npos) return {text};
  return {text, static_cast<int>(std::ranges::count(text.substr(0, last), '\n')) + 2};
}

std::string with_directives(const SourceFile& source, const Overrides& overrides) {
  const Overrides lines = lines_to_write(source, overrides);
  Overrides unwritten = lines;
  const auto write_those = [&](auto wanted) {
    std::string text;
    std::erase_if(unwritten, [&](const auto& line) {
      if (wanted(line.first)) text += directive_line(line.first, line.second);
      return wanted(line.first);
    });
    return text;
  };
  const auto chosen = lines.find("kernel");
  bool of_dropped_kernel = false;
  std::string text;
  std::size_t past_directives = 0;
  for (const std::string_view line : lines_of(source.text)) {
    const auto [key, value] = directive_in(line);
    if (key == "kernel") {
      // Above the first kernel, a launch's lines are for all of them.
      text += write_those(is_launch_key);
      of_dropped_kernel =
          chosen != lines.end() && (value != chosen->second || unwritten.erase("kernel") == 0);
    }
    const bool is_dropped = of_dropped_kernel && (key == "kernel" || is_launch_key(key));
    if (!is_dropped && (key == "kernel" || !lines.contains(key))) {
      text.append(line) += '\n';
    } else if (!is_dropped && unwritten.erase(key) > 0) {
      text += directive_line(key, lines.at(key), line);
    }
    if (!key.empty()) past_directives = text.size();
  }
  const std::string rest = write_those([](const std::string&) { return true; });
  // At the end, new lines leave the numbers of the others as they are.
  if (past_directives > 0 || rest.empty() || text.empty())
    return text.insert(past_directives, rest);
  return text + "\n" + rest;
}

}  // namespace wg
