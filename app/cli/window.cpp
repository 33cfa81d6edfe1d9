// The commands that need a window: the window itself, and `handout`.
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/output_guard.hpp"
#include "cli/progress_bar.hpp"
#include "platform/child.hpp"
#include "platform/system.hpp"
#include "window/application.hpp"

namespace wg {
namespace {

/// Runs `warpglass handout` in a child process.
void export_handout(const std::string& lesson, const std::string& path, bool has_answers) {
  std::vector<std::string> words{"handout", "--lesson=" + lesson, "--output=" + path};
  if (!has_answers) words.emplace_back("--no-answers");
  try {
    const std::string failure =
        Child(handout_role).ask({joined_words(words)}, std::chrono::hours(24)).bytes;
    if (!failure.empty()) throw std::runtime_error("No handout: " + failure);
  } catch (const ChildError& error) {
    throw std::runtime_error(std::string("No handout: the process that makes it ") + error.what());
  }
}

WindowOptions window_options(const Arguments& arguments) {
  WindowOptions options{.scene = arguments.scene,
                        .images = arguments.images,
                        .warnings = arguments.warnings,
                        .present = arguments.present,
                        .is_bare = arguments.is_bare,
                        .screenshot = arguments.output,
                        .warn = warn,
                        .export_handout = export_handout};
  options.trusts_program = arguments.program.is_trusted;
  if (arguments.lesson) options.lecture = {*arguments.lesson, arguments.step};
  if (!arguments.exercise.empty()) options.exercise = exercise_named(arguments.exercise);
  if (arguments.only != Only::Window)
    options.screenshot_part = arguments.only == Only::Panel ? Part::Panel : Part::Picture;
  return options;
}

}  // namespace

void run_window(const Arguments& arguments) {
  if (!arguments.output.empty())
    require_extension("--screenshot", arguments.output, {".png", ".ppm"});
  if (arguments.only == Only::Panel && arguments.scene.view.panel == Panel::None &&
      arguments.exercise.empty())
    throw UsageError("--only panel needs a panel: give --panel NAME");
  refuse_to_replace_an_input(arguments);
  show_window(window_options(arguments));
}

void run_handout(const Arguments& arguments) {
  require_extension("--output", arguments.output, {".html", ".htm"});
  if (!arguments.lesson) throw UsageError("that file is a scene; a handout is made of a lesson");
  refuse_to_replace_an_input(arguments);
  if (!has_display()) {
    throw std::runtime_error(
        "a handout's pictures are drawn with OpenGL, which needs a display; "
        "with none, run xvfb-run warpglass handout ...");
  }
  write_handout(window_options(arguments), arguments.output, !arguments.without_answers,
                ProgressBar().listener());
}

int serve_handout() {
  const std::optional<Message> request = next_request();
  if (!request) return 0;
  try {
    run_handout(parse_arguments(split_words(request->bytes)));
    answer_request({});
  } catch (const std::exception& error) {
    answer_request({error.what()});
  }
  return 0;
}

}  // namespace wg
