// What the standard library cannot do with files. Failures are thrown as `std::system_error`.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "platform/unique_fd.hpp"

namespace wg {

/// A file to read from. Opening one never waits, not even for a pipe that nothing writes to.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Returns how many bytes there were, which is fewer than `count` only at the end of the file.
  std::size_t read_at(std::int64_t position, void* into, std::size_t count) const;

 private:
  UniqueFd file_;
};

/// Keeps other processes from taking the same lock. The system lets go however this process ends.
class FileLock {
 public:
  FileLock() = default;
  /// Makes the file if it is missing. The lock is not held if another process has it.
  static FileLock try_file(const std::filesystem::path& file);
  /// Waits until no other process has it.
  static FileLock wait_for_folder(const std::filesystem::path& folder);

  /// Also false on a file system that has no locks.
  bool is_held() const { return static_cast<bool>(file_); }

 private:
  UniqueFd file_;
};

/// Changes whenever the file is written, replaced or removed.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp file_stamp(const std::filesystem::path& path);

/// Makes a folder with a new name in `parent`, which only the user can open.
std::filesystem::path make_unique_folder(const std::filesystem::path& parent);

}  // namespace wg
