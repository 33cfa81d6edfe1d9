// What a student has done on each exercise.
#pragma once

#include <filesystem>

#include "course/exercise.hpp"

namespace wg {

struct Progress {
  bool is_started = false;  ///< the text is no longer the skeleton
  bool has_passed = false;  ///< at some time
  int hints_shown = 0;

  std::string word() const { return has_passed ? "passed" : is_started ? "started" : ""; }
};

/// A folder for each exercise, with a file for each fact. Nothing is held in memory and no file is
/// rewritten from an older reading, so two windows cannot undo each other's progress. Whatever
/// writes throws `std::runtime_error`.
class Coursework {
 public:
  explicit Coursework(std::filesystem::path home) : home_(std::move(home)) {}

  /// The built-in exercises, and then the files that have been started and can still be read.
  std::vector<ExercisePtr> exercises() const;
  Progress progress(const Exercise& exercise) const;
  /// Of the student's kernel.
  std::filesystem::path text_path(const Exercise& exercise) const;

  /// Writes the skeleton there, unless there is a text already. The files that it needs are brought
  /// up to date.
  void start(const Exercise& exercise) const;
  /// Lays out the data of this case in the student's folder, and returns how to run it there.
  ProgramChoice start_case(const Exercise& exercise, const Case& each) const;
  /// Keeps a text that is about to be replaced in a file of its own, and returns that file.
  std::filesystem::path keep_earlier_text(const Exercise& exercise, const std::string& text) const;
  /// The one that was kept last, if any.
  std::optional<std::string> earlier_text(const Exercise& exercise) const;
  /// `number` counts from 1.
  void note_hint(const Exercise& exercise, int number) const;
  /// Keeps the text too.
  void note_pass(const Exercise& exercise, const std::string& text) const;

 private:
  std::filesystem::path folder_of(const Exercise& exercise) const;

  std::filesystem::path home_;
};

/// In the user's data folder.
Coursework users_coursework();

}  // namespace wg
