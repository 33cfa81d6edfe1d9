// A kernel's text while it is edited, against the file that it came from.
#pragma once

#include "files/recovery.hpp"

namespace wg {

/// While it has changes it keeps a recovery copy, which stays when it is destroyed.
class WorkingCopy {
 public:
  /// Empty where the file cannot be read as a kernel's text. `home` is for recovery copies.
  static std::optional<WorkingCopy> open(const std::string& path,
                                         const std::filesystem::path& home);
  /// With no file yet. It has no changes until it is edited.
  static WorkingCopy draft(const std::string& path, std::string text,
                           const std::filesystem::path& home);
  /// What programs that have ended left unsaved, the oldest first.
  static std::vector<WorkingCopy> recover(const std::filesystem::path& home);

  /// Absolute. A draft need have no file there.
  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  bool is_draft() const { return !saved_; }
  bool is_dirty() const { return text_ != saved_text_; }
  /// Both the file and the text have changed, and the user has yet to choose.
  bool has_conflict() const { return theirs_.has_value(); }
  /// Why the recovery copy is out of date; empty where it is not.
  const std::string& recovery_problem() const { return recovery_problem_; }

  void edit(std::string text);
  /// Tries again to write the recovery copy, if that has failed.
  void retry_recovery() {
    if (!recovery_problem_.empty()) update_recovery(true);
  }
  /// Takes what another program has saved, or notes a conflict. A missing file changes nothing.
  void look_at_file();
  /// These end a conflict. Neither writes the file.
  void take_theirs();
  void keep_mine();

  /// False, with nothing written, where there turns out to be a conflict. Not for a draft.
  /// Both are atomic, and throw `std::runtime_error`.
  bool save();
  void save_as(const std::string& path);
  /// Back to the saved text, with no recovery copy.
  void discard() { edit(saved_text_); }

 private:
  WorkingCopy(std::string path, std::filesystem::path home)
      : path_(std::move(path)), home_(std::move(home)) {}
  void rest_on(std::string bytes);
  void update_recovery(bool afresh);

  std::string path_;
  std::filesystem::path home_;
  std::optional<std::string> saved_;  ///< the file's bytes, as last read or written
  std::string saved_text_;
  std::string text_;
  std::optional<std::string> theirs_;
  std::optional<RecoveryCopy> recovery_;
  std::string recovery_problem_;
};

}  // namespace wg
