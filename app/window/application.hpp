// The window, from its opening to its closing.
#pragma once

#include <functional>

#include "course/exercise.hpp"
#include "ui/state/workbench.hpp"

namespace wg {

/// What the window starts with.
struct WindowOptions {
  Scene scene;
  std::optional<Lecture> lecture;
  ExercisePtr exercise;
  std::vector<std::string> images;
  std::vector<std::string> warnings;  ///< to show at the start
  bool present = false;
  bool is_bare = false;                 ///< no file or flag has said what to show
  bool trusts_program = false;          ///< the scene's may run where it cannot be confined
  std::string screenshot;               ///< where set, the window saves itself there and closes
  std::optional<Part> screenshot_part;  ///< unset for the whole window

  /// Writes a line on the terminal.
  std::function<void(const std::string&)> warn;
  /// Makes the handout of a lesson, and leaves this window as it is. It may throw.
  std::function<void(const std::string& lesson, const std::string& path, bool has_answers)>
      export_handout;
};

/// Returns once the user has closed it.
void show_window(const WindowOptions& options);

/// Walks through the lesson in a hidden window, and saves it as a web page.
void write_handout(const WindowOptions& options, const std::string& path, bool has_answers,
                   const std::function<void(double)>& progress);

}  // namespace wg
