#pragma once

#include <filesystem>
#include <memory>

namespace wg {

class Supervisor;

/// A new, empty folder that only the user can open. It is removed at the end, even if this process
/// is killed. Making one throws `ProcessError`.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(ScratchFolder&&) noexcept;
  ScratchFolder& operator=(ScratchFolder&&) noexcept;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

  /// A program that is confined to this scratch folder may read `folder`, and finds its files and
  /// subfolders here too. Each appears when the program first asks for it, so the size of `folder`
  /// costs nothing. What the program changes is a copy. An unconfined program is shown nothing.
  void show_files_of(const std::filesystem::path& folder);

 private:
  std::unique_ptr<Supervisor> remover_;
  std::filesystem::path path_;
};

/// The folder whose files a `ScratchFolder` at `scratch` shows. Empty if there is none.
std::filesystem::path folder_shown_in(const std::filesystem::path& scratch);

}  // namespace wg
