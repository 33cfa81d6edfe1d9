#pragma once

#include <fcntl.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "platform/unique_fd.hpp"

namespace wg {

inline std::string proc_path(int id, const std::string& name) {
  return "/proc/" + std::to_string(id) + "/" + name;
}

/// A file about a process or a thread, with lines such as "RssAnon:   12 kB".
class ProcFile {
 public:
  ProcFile(int id, const char* name) {
    const UniqueFd file(open(proc_path(id, name).c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 4096> piece;
    for (ssize_t count = 0; (count = read(file.get(), piece.data(), piece.size())) > 0;) {
      lines_.append(piece.data(), count);
    }
  }

  /// Empty if there is no such line, as when the process has ended.
  std::string text(const std::string& key) const {
    const std::size_t line = lines_.find("\n" + key + ":");
    if (line == std::string::npos) return "";
    const std::size_t start = lines_.find_first_not_of(" \t", line + key.size() + 2);
    if (start == std::string::npos) return "";
    return lines_.substr(start, lines_.find('\n', start) - start);
  }

  std::int64_t number(const std::string& key) const {
    return std::strtoll(text(key).c_str(), nullptr, 10);
  }

 private:
  std::string lines_ = "\n";
};

}  // namespace wg
