#pragma once

#include <filesystem>
#include <string>

namespace wg {

/// A hidden name in a folder. A file of that name is removed when this ends, and also if a signal
/// such as Ctrl+C's ends the process first.
class TemporaryName {
 public:
  explicit TemporaryName(const std::filesystem::path& folder);
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
};

}  // namespace wg
