#include "ui/panels/step/parts.hpp"

namespace wg {

std::vector<Shortcut> step_shortcuts() {
  using steps::Stride;
  const auto move = [](const char* id, const char* key, const char* help, Stride stride) {
    const bool forwards = std::string_view(id).starts_with("step-on");
    return Shortcut{id,    "Stepping",
                    {key}, help,
                    help,  [=](Workbench& bench) { move_stepper(bench, stride, forwards); }};
  };
  return {move("step-on-line", "Right", "Next line", Stride::Line),
          move("step-back-line", "Left", "Back a line", Stride::Line),
          move("step-on-warp", "Down", "Run a warp to its barrier", Stride::Turn),
          move("step-back-warp", "Up", "Back a warp", Stride::Turn),
          move("step-on-barrier", "]", "Next barrier", Stride::Barrier),
          move("step-back-barrier", "[", "Back a barrier", Stride::Barrier),
          move("step-on-fault", ">", "Next fault", Stride::Fault),
          move("step-back-fault", "<", "Back a fault", Stride::Fault),
          move("step-on-breakpoint", "}", "Next breakpoint", Stride::Breakpoint),
          move("step-back-breakpoint", "{", "Back a breakpoint", Stride::Breakpoint)};
}

}  // namespace wg
