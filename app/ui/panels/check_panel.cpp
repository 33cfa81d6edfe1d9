// A kernel's faults and advice, and the built-in mistakes to try.
#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "filters/registry.hpp"
#include "scene/fields.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/panels/difference_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

/// Small enough to see each pixel, and no multiple of a usual block.
const PictureSource small_picture{.pattern = Pattern::Showcase, .size = Extent{76, 62}};

void draw_switches(Setup& setup) {
  for (const Filter& filter : all_filters()) {
    for (const Variant& mistake : filter.mistakes) {
      const bool on = setup.mistake == mistake.name;
      if (next_button("mistake:" + mistake.name, mistake.idea,
                      "Put this mistake into the " + mistake.spoils + " kernel of " + filter.name +
                          ". It runs in the emulator only",
                      on)) {
        choose_kernel(setup, "");
        choose_mistake(setup, on ? "none" : mistake.name);
      }
    }
  }
}

class CheckPanel final : public SidePanel {
 public:
  float width() const override { return code_panel_width; }
  bool needs_a_job() const override { return false; }
  void ask(RequestedResults& requested) const override { requested.wants_check = true; }
  void start_scene() override { chosen_ = 0; }

  void draw(Workbench& bench) override {
    const Results& results = bench.results();
    Scene& scene = bench.scene;
    panel_title(scene.setup.has_kernel() ? "Findings" : "Mistakes");
    if (scene.setup.has_program()) return draw_program_findings(bench, chosen_);
    if (!scene.setup.has_kernel()) draw_switches(scene.setup);
    if (results.wanted && results.wanted->problem.size.area() > 512 * 512 &&
        next_button("small-picture", "Use a 76x62 picture",
                    "A small picture is checked sooner, and shows each pixel",
                    !scene.setup.has_kernel())) {
      scene.setup.source = small_picture;
      scene.view.zoom = 0;
    }
    if (results.job_error) {
      draw_findings(bench, findings_of(*results.job_error), {}, nullptr);
    } else if (!results.check_failure.empty()) {
      paragraph(results.check_failure, Font::Body, colours().warning);
    } else if (bench.hides(Topic::Faults)) {
      remark(hidden_note);
    } else if (const Checked* checked = results.check.get()) {
      draw_verdict(*checked);
      if (checked->difference)
        difference_.draw(checked->difference, std::max(0.4F * ImGui::GetWindowHeight(), px(90)));
      draw_findings(bench, checked->faults, checked->advice, checked->job.get());
    } else {
      remark("Checking…");
    }
  }

 private:
  static void draw_verdict(const Checked& checked) {
    const Job& job = *checked.job;
    if (!checked.faults.empty()) return;
    if (job.origin.kind == Origin::Kind::Mistake)
      return paragraph("No fault: this size and block hide the mistake.");
    if (checked.other_size && !checked.is_whole) {
      return paragraph("No fault at " + to_text(*checked.other_size) + ". Still checking at " +
                       to_text(job.problem.size) + "…");
    }
    paragraph("No fault at " + to_text(job.problem.size) +
              (checked.other_size ? " or " + to_text(*checked.other_size) : "") + " in blocks of " +
              to_text(job.plan.launches.back().block) +
              (checked.expected.empty()
                   ? "."
                   : ", and the result equals that of " + checked.expected + "."));
    if (!checked.is_whole) remark("Still checking the unoptimized build…");
    if (checked.coverage) remark(to_text(*checked.coverage));
    if (job.origin.variant == nullptr) return;
    remark("Pick a mistake to see what it does. It runs in the emulator, where it can do no harm.");
  }

  void draw_finding(Workbench& bench, const Finding& finding, int number, ImU32 colour) {
    ImGui::BeginGroup();
    std::string title = kind_name(finding.kind) +
                        (finding.line > 0 ? ", line " + std::to_string(finding.line) : "");
    if (finding.count > 1) title += "  ×" + grouped(finding.count);
    text(title, Font::Strong, colour);
    prose(finding.message, Font::Body, number == chosen_ ? colours().text : colours().dim);
    ImGui::EndGroup();
    finish_control(
        "finding:" + std::to_string(number + 1),
        finding.thread ? "Click to go to this line and this thread" : "Click to go to this line");
    if (!ImGui::IsItemClicked()) return;
    chosen_ = number;
    scrolled_to_.clear();
    if (bench.shows(Panel::Source) && finding.line > 0)
      bench.scene.view.lines = {finding.line, finding.line};
    if (finding.block && finding.thread)
      bench.go_to_thread(finding.pass, {*finding.block, *finding.thread});
  }

  static void offer_stepper(Workbench& bench, const Finding& finding) {
    if (!finding.block || !finding.thread ||
        !button("step-to-fault", "Step through it", "Open the stepper at this thread's access")) {
      return;
    }
    if (!bench.lecture && bench.scene.view.layout != WindowLayout::Debug)
      bench.choose_layout(WindowLayout::Debug);
    open_stepper(bench, finding);
  }

  void draw_findings(Workbench& bench, const std::vector<Finding>& faults,
                     const std::vector<Finding>& advice, const Job* job) {
    std::vector<Finding> all = faults;
    // A mistake is about its fault alone.
    if (job == nullptr || job->origin.kind != Origin::Kind::Mistake)
      all.insert(all.end(), advice.begin(), advice.end());
    if (all.empty()) return;
    chosen_ = std::min(chosen_, static_cast<int>(all.size()) - 1);
    for (int i = 0; i < std::ssize(all); ++i) {
      const bool is_fault = i < std::ssize(faults);
      if (i == std::ssize(faults)) heading("Advice");
      draw_finding(bench, all[i], i, is_fault ? colours().fault : colours().warning);
      if (i == chosen_) offer_stepper(bench, all[i]);
    }
    const Finding& chosen = all[chosen_];
    if (!chosen.cuda_reports.empty()) {
      heading("What CUDA would report, and when");
      paragraph(chosen.cuda_reports);
    }
    if (bench.shows(Panel::Source)) return;
    const KernelFile* own = bench.results().file.get();
    const std::vector<SourceFile> files = job != nullptr   ? job->plan.program(chosen.pass).files
                                          : own != nullptr ? std::vector{own->source}
                                                           : std::vector<SourceFile>();
    const auto file = std::ranges::find(files, chosen.file, &SourceFile::name);
    if (file != files.end()) draw_source(*file, chosen, chosen_ < std::ssize(faults));
  }

  void draw_source(const SourceFile& file, const Finding& finding, bool is_fault) {
    constexpr int reach = 150;  // lines each way; the Source panel has them all
    heading(file.name);
    begin_code("source", px(160));
    const std::vector<std::string_view> lines = lines_of(file.text);
    const int last = std::min(static_cast<int>(lines.size()), finding.line + reach);
    for (int number = std::max(finding.line - reach, 1); number <= last; ++number) {
      const bool marked = number == finding.line || number == finding.other_line;
      if (!marked && is_directive(lines[number - 1]) && !lines[number - 1].starts_with("//@ block"))
        continue;
      code_line(lines[number - 1], number, 0,
                marked ? faded(is_fault ? colours().fault : colours().warning, 0.25F) : 0);
      // Until the user takes over, the line is kept in view.
      if (number == finding.line && scrolled_to_ != finding.message) ImGui::SetScrollHereY(0.7F);
    }
    if (ImGui::IsWindowHovered()) scrolled_to_ = finding.message;
    ImGui::EndChild();
  }

  DifferenceView difference_;
  int chosen_ = 0;
  std::string scrolled_to_;  ///< the finding under which the user has taken over the scrolling
};

}  // namespace

std::unique_ptr<SidePanel> make_check_panel() {
  return std::make_unique<CheckPanel>();
}

}  // namespace wg
