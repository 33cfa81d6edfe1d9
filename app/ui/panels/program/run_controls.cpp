// Running and stopping a program, and choosing one of its launches.
#include "core/text.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/state/programs.hpp"

namespace wg {
namespace {

std::string progress_sentence(const ProgramResults& program) {
  const ProgramProgress& progress = program.running ? *program.running : *program.fetching;
  const std::string seconds =
      program.busy_ms < 1000 ? "" : "  " + fixed(program.busy_ms / 1000, 0) + " s";
  if (progress.is_building)
    return (program.running ? "Building…" : "Preparing the launch…") + seconds;
  const char* verb = program.running ? "Running" : "Running again for its data:";
  if (progress.kernel.empty()) return fmt::format("{} host code…{}", verb, seconds);
  return fmt::format("{} launch {}, `{}`{}", verb, grouped(progress.launches), progress.kernel,
                     progress.forecast ? ": " + progress.forecast->text() : "…" + seconds);
}

/// With its colour.
std::pair<std::string, ImU32> ending_sentence(const Workbench& bench) {
  using enum RanProgram::End;
  const ProgramResults& program = bench.results().program;
  const RanProgram& latest = *program.latest;
  const char* kept = program.ran && program.ran != program.latest ? " The last run stays." : "";
  if (latest.end == NeedsTrust) return {"It has not run.", colours().warning};
  if (latest.end == NotBuilt) return {fmt::format("It did not build.{}", kept), colours().fault};
  if (latest.end == Stopped) return {fmt::format("You stopped it.{}", kept), colours().warning};
  if (bench.hides(Topic::Faults)) return {"It has run.", colours().dim};
  const std::optional<int>& code = latest.run.exit_code;
  if (!code) return {"It was stopped. The findings say why.", colours().fault};
  return {fmt::format("It ended with exit code {}.", *code),
          *code == 0 ? colours().dim : colours().fault};
}

}  // namespace

std::string size_text(std::int64_t bytes) {
  if (bytes < 10'000) return grouped(bytes) + " B";
  const double kib = static_cast<double>(bytes) / 1024;
  return kib < 1000 ? rounded(kib) + " KiB" : rounded(kib / 1024) + " MiB";
}

void draw_run_status(Workbench& bench) {
  const ProgramResults& program = bench.results().program;
  // A launch whose data was kept is ready too soon for a button.
  const bool is_busy = program.running || (program.fetching && !program.fetching->is_building);
  const Shortcut& key = bench.shortcut("run-program");
  if (button(is_busy ? "stop-program" : key.id, is_busy ? "Stop" : "Run again", key.tooltip(),
             is_busy, button_width("Run again"))) {
    is_busy ? bench.session.program().stop() : bench.session.program().run_again();
  }
  if (!is_busy && !program.latest) return;
  const auto [words, colour] =
      is_busy ? std::pair(progress_sentence(program), colours().text) : ending_sentence(bench);
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(fitted(words, Font::Body, ImGui::GetContentRegionAvail().x), Font::Body, colour);
  tooltip(words);
}

std::string why_no_launch(const ProgramResults& program) {
  if (program.launch && program.launch->job) return "";
  if (program.is_busy() || !program.latest) return "The program is on its way.";
  if (program.launch) return program.launch->problem;
  if (!program.ran) return "The program has not run.";
  return program.ran->run.launch_count == 0 ? "The program has launched no kernel of its own."
                                            : "The program has finished no launch.";
}

void draw_launch_choice(Workbench& bench) {
  const RanProgramPtr& ran = bench.results().program.ran;
  if (!ran || ran->run.launch_count < 2) return;
  const auto count = static_cast<int>(std::min<std::int64_t>(ran->run.launch_count, 1'000'000'000));
  const auto& shown = bench.results().program.launch;
  const int chosen = bench.scene.setup.program.launch;
  const int before =
      std::clamp(chosen > 0 || !shown ? chosen : static_cast<int>(shown->number), 1, count);
  int number = before;
  flow(2 * button_width("←") + px(102));
  number -= button("launch-back", "←", "The launch before") ? 1 : 0;
  inline_slider("launch", "launch %d",
                fmt::format("Which of the program's {} launches is shown", grouped(count)), number,
                1, count);
  ImGui::SameLine();
  number += button("launch-on", "→", "The next launch") ? 1 : 0;
  if (number != before) choose_launch(bench, std::clamp(number, 1, count));
}

void draw_program_controls(Workbench& bench) {
  draw_run_status(bench);
  ImGui::Dummy({0, 0});
  draw_launch_choice(bench);
  const ProgramResults& program = bench.results().program;
  if (const std::string why = why_no_launch(program); !why.empty()) return remark(why);
  fact("Kernel", program.launch->plan.launches[0].kernel);
  if (program.launch->why_not_on_gpu.empty()) return;
  remark("This launch runs only in the emulator, because " + program.launch->why_not_on_gpu + ".");
}

}  // namespace wg
