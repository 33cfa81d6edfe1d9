#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "scene/document.hpp"

namespace wg {

/// Chooses a file to open or to write. It asks before it names one that would be replaced.
class FileDialog {
 public:
  enum class Aim {
    Open,
    SaveResult,
    SaveScene,
    SaveKernel,
    AddStep,
    SavePicture,
    SavePanel,
    ExportHandout
  };

  FileDialog(Aim aim, const std::filesystem::path& folder, const std::string& name);

  /// Draws the contents, and returns the path once it is chosen.
  std::optional<std::string> draw(bool enter_pressed);

  /// Says why the path chosen would not do.
  void refuse(const std::string& why) {
    problem_ = why;
    to_replace_.clear();
  }

  Aim aim() const { return aim_; }
  bool cancelled() const { return cancelled_; }
  const std::filesystem::path& folder() const { return folder_; }
  /// For `Aim::AddStep`: the texts typed.
  const Step& step() const { return step_; }
  /// For `Aim::ExportHandout`.
  bool has_answers() const { return has_answers_; }

 private:
  using Field = std::array<char, 4096>;
  struct Entry {
    bool is_file;
    std::string name;
    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  void set_name(const std::string& name);
  bool draw_entries();
  std::optional<std::string> draw_question();
  std::optional<std::string> accept();

  Aim aim_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string problem_;
  std::string to_replace_;
  Field name_{};
  Step step_;
  bool has_answers_ = true;
  bool focus_name_ = true;
  bool cancelled_ = false;
};

}  // namespace wg
