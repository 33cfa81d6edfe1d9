// Keeps the editor, the scene and the kernel's file in step.
#pragma once

#include <chrono>
#include <list>

#include "files/file_watch.hpp"
#include "files/working_copy.hpp"
#include "scene/scene.hpp"
#include "ui/editor/code_editor.hpp"

namespace wg {

struct OpenKernel {
  explicit OpenKernel(WorkingCopy from) : copy(std::move(from)), editor(copy.text()) {}

  std::string name() const { return std::filesystem::path(copy.path()).filename().string(); }
  /// As the compiler gets it.
  std::string source_text() const;

  WorkingCopy copy;
  CodeEditor editor;
  std::int64_t revision = 0;  ///< of the editor's text, when `copy` last had it
};

/// The scene's `KernelChoice::text` follows the editor after each pause in typing. When the scene
/// moves to another kernel, one with unsaved changes is set aside until it is restored or
/// discarded.
class Editing {
 public:
  /// Sets aside what earlier runs left in `recovery_folder`. `wake` runs on another thread.
  Editing(std::filesystem::path recovery_folder, std::function<void()> wake);

  /// After anything that may have changed `setup` or the text. `includes` are more files to watch.
  /// True where a file has changed that the scene does not hold, so that the job must be made
  /// again.
  bool update(Setup& setup, const std::vector<std::string>& includes = {});
  /// Whether the scene has yet to get text that has been typed.
  bool is_typing() const { return typed_at_.has_value(); }
  /// A wait for events, negative for ever, cut short where an update is due.
  double patience_s(double otherwise_s) const;
  /// For the user, since the last call.
  std::vector<std::string> take_news() { return std::exchange(news_, {}); }

  /// Null for a built-in kernel, and for a file that cannot be edited.
  OpenKernel* current() { return open_.empty() ? nullptr : &open_.front(); }
  const OpenKernel* current() const { return open_.empty() ? nullptr : &open_.front(); }
  /// Runs `act` on the current copy, with the editor's text before and after. It may throw.
  void with_copy(Setup& setup, const std::function<void(WorkingCopy&)>& act);
  /// A kernel with no file yet, named after `stem`.
  void start_draft(Setup& setup, const std::string& stem, std::string text);

  /// The latest first.
  const std::list<OpenKernel>& set_aside() const { return aside_; }
  void restore(Setup& setup, int index);
  void discard(int index);
  /// Tries again to write each recovery copy that has failed.
  void retry_recovery();
  /// One whose changes are in neither its file nor a recovery copy, so that quitting would lose
  /// them. Null if there is none.
  const OpenKernel* kernel_at_risk() const;
  /// The first goes to the end.
  void rotate_set_aside() { aside_.splice(aside_.end(), aside_, aside_.begin()); }

 private:
  using Time = std::chrono::steady_clock::time_point;

  void take_typing();
  void close_current();
  void follow(const KernelChoice& kernel);
  void give(Setup& setup);
  bool watch(const std::string& path, std::vector<std::string> includes);

  std::filesystem::path recovery_folder_;
  std::function<void()> wake_;
  std::list<OpenKernel> open_;  ///< none or one
  std::list<OpenKernel> aside_;
  KernelChoice given_;  ///< what the scene had when last seen
  std::optional<Time> typed_at_;
  std::optional<FileWatch> watch_;
  std::vector<std::string> news_;
};

}  // namespace wg
