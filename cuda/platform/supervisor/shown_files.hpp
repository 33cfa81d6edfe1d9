#pragma once

#include <filesystem>
#include <set>

namespace wg {

/// Makes the files of one folder appear in the scratch folder, just before a program uses them.
/// A subfolder appears as a folder. A file appears as a copy or, once much has been copied, as a
/// link, which becomes a copy if the program writes to it. Landlock still decides every access.
class ShownFiles {
 public:
  enum class Use { Read, Change, Overwrite, List };

  /// Both paths are canonical. No file above `max_file_bytes` is copied.
  ShownFiles(std::filesystem::path shown, std::filesystem::path scratch,
             std::int64_t max_file_bytes);

  /// `path` is absolute, and may be anywhere.
  void prepare(const std::filesystem::path& path, Use use);

 private:
  std::filesystem::path original_of(const std::filesystem::path& path) const;
  void reveal(const std::filesystem::path& path);
  void reveal_all_in(const std::filesystem::path& folder);
  void replace_link_by_copy(const std::filesystem::path& path, bool keeps_contents) const;

  std::filesystem::path shown_;
  std::filesystem::path scratch_;
  std::int64_t max_file_bytes_;
  std::int64_t copy_budget_;
  std::set<std::string> revealed_;  ///< each appears once, so that it can be removed
  std::set<std::string> listed_;
};

}  // namespace wg
