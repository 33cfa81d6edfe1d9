// Copies of unsaved text, which outlive the program.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace wg {

/// A folder that holds the text as a plain file, with the path and the bytes that it began from.
/// Its owner keeps the folder locked, and the system lets go of the lock however the owner ends.
class RecoveryCopy {
 public:
  struct Contents {
    std::string path;
    std::optional<std::string> saved;  ///< none for a kernel that has no file yet
    std::string text;
  };

  /// A new folder in `home`. This and `write` throw `std::system_error`.
  RecoveryCopy(const std::filesystem::path& home, const Contents& contents);
  /// Takes over those in `home` that no running program owns, the oldest first.
  static std::vector<RecoveryCopy> take_orphans(const std::filesystem::path& home);

  /// Empty where the folder is not a whole copy.
  std::optional<Contents> read() const;
  void write(std::string_view text) const;
  void remove();

 private:
  RecoveryCopy() = default;
  bool lock(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  FileLock lock_;
};

/// Empty where it is no regular file, cannot be read, or is longer than `most_bytes`.
std::optional<std::string> file_bytes(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace wg
