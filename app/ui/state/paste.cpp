#include "ui/state/paste.hpp"

#include <algorithm>

#include "compile/source_file.hpp"
#include "planning/expression.hpp"
#include "scene/paths.hpp"
#include "ui/state/files.hpp"
#include "ui/state/kernel_files.hpp"

namespace wg {
namespace {

/// One on each line, as file managers and terminals copy them; none where a line is no path.
std::vector<std::string> pasted_paths(const std::string& text) {
  std::vector<std::string> paths;
  for (std::string_view line : lines_of(text)) {
    line = trimmed(line.substr(0, line.find('\r')));
    // GNOME's file manager puts these before the files.
    if (line.empty() || line == "copy" || line == "cut" || line.starts_with("x-special/")) continue;
    const bool is_quoted =
        line.size() > 1 && (line[0] == '"' || line[0] == '\'') && line.back() == line[0];
    const std::string path =
        plain_path(std::string(is_quoted ? line.substr(1, line.size() - 2) : line));
    const bool is_absolute =
        path.starts_with('/') && !path.starts_with("//") && !path.starts_with("/*");
    std::error_code ignored;
    if (!is_absolute && !is_web_address(path) && !std::filesystem::exists(path, ignored)) return {};
    paths.push_back(path);
  }
  return paths;
}

}  // namespace

void open_clipboard(Workbench& bench) {
  const char* held = ImGui::GetClipboardText();
  const std::string text = held != nullptr ? held : "";
  if (text.empty()) {
    bench.notices.complain(
        "The clipboard holds no text. A copied picture cannot be pasted: save it, and drop the "
        "file here.");
  } else if (text.size() > max_source_bytes) {
    bench.notices.complain("The clipboard's text is over 1 MiB, which is too long for a kernel.");
  } else if (text.find("__global__") != std::string::npos) {
    start_kernel(bench, "pasted", text);
  } else if (const std::vector<std::string> paths = pasted_paths(text); !paths.empty()) {
    open_paths(bench, paths);
  } else {
    bench.notices.complain(
        "The clipboard's text is neither a file's path nor a __global__ kernel. Copy one of those, "
        "and paste again.");
  }
}

}  // namespace wg
