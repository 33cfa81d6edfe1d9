// A program's faults and advice.
#include "core/text.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/state/programs.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

/// Its line, its launch and its allocation.
void show_all_of_finding(Workbench& bench, const RanProgram& ran, const Finding& finding) {
  show_program_line(bench, finding.file, finding.line);
  if (finding.launch_line > 0) choose_launch(bench, finding.pass + 1);
  if (std::ranges::count(ran.labels, finding.buffer) > 0)
    bench.scene.setup.program.allocation = finding.buffer;
}

void draw_program_finding(Workbench& bench, const RanProgram& ran, int number, int& chosen) {
  const std::vector<Finding>& faults = ran.run.faults;
  const bool is_fault = number < std::ssize(faults);
  const Finding& finding = is_fault ? faults[number] : ran.run.advice[number - faults.size()];
  const bool is_in_main = ran.listing.files.empty() || finding.file == ran.listing.files[0].name;
  std::string title = kind_name(finding.kind);
  if (finding.line > 0)
    title += (is_in_main ? ", line " : ", " + finding.file + ":") + std::to_string(finding.line);
  if (finding.count > 1) title += "  ×" + grouped(finding.count);

  ImGui::PushID(number);
  const bool can_step = number == chosen && finding.block && finding.thread;
  if (can_step) ImGui::AlignTextToFramePadding();
  text(title, Font::Strong, is_fault ? colours().fault : colours().accent);
  bool is_clicked = ImGui::IsItemClicked();
  if (can_step &&
      next_button("step-to-fault", "Step through it", "Open the stepper at this access")) {
    show_all_of_finding(bench, ran, finding);
    open_stepper(bench, finding);
  }
  prose(finding.message, Font::Body, number == chosen ? colours().text : colours().dim);
  finish_control("finding:" + std::to_string(number + 1),
                 "A click goes to its line and its memory");
  is_clicked = is_clicked || ImGui::IsItemClicked();
  if (number == chosen && !finding.cuda_reports.empty())
    remark("What CUDA would report: " + finding.cuda_reports);
  ImGui::PopID();
  if (!is_clicked) return;
  chosen = number;
  show_all_of_finding(bench, ran, finding);
}

}  // namespace

void draw_program_findings(Workbench& bench, int& chosen) {
  const RanProgramPtr ran = bench.results().program.latest;
  if (!ran) return remark("The program is checked as it runs.");
  const ProgramRun& run = ran->run;
  if (ran->has_started() && bench.hides(Topic::Faults)) return remark(hidden_note);
  if (run.faults.empty()) {
    paragraph(!ran->has_started() ? "The program has not run."
              : ran->end == RanProgram::End::Stopped
                  ? "No fault was found before you stopped the program."
                  : fmt::format("No fault in this run, which made {} launch{}.",
                                grouped(run.launch_count), run.launch_count == 1 ? "" : "es"));
  }
  const int count = static_cast<int>(run.faults.size() + run.advice.size());
  chosen = std::clamp(chosen, 0, std::max(count - 1, 0));
  for (int number = 0; number < count; ++number) {
    if (number == std::ssize(run.faults)) heading("Advice");
    draw_program_finding(bench, *ran, number, chosen);
  }
}

}  // namespace wg
