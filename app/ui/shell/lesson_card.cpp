#include "ui/shell/lesson_figures.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/files.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

void draw_step_title(const Lecture& lecture, float right) {
  const Step& step = lecture.step();
  ImGui::AlignTextToFramePadding();
  text(std::to_string(lecture.index + 1) + "/" + std::to_string(lecture.lesson.steps.size()),
       Font::Mono, colours().dim);
  tooltip(lecture.lesson.title);
  ImGui::SameLine(0, px(10));
  const std::string title = lecture.finished     ? "Finished: " + lecture.lesson.title
                            : step.title.empty() ? lecture.lesson.title
                                                 : step.title;
  text(fitted(title, Font::Strong, right - ImGui::GetCursorPosX()), Font::Strong, colours().accent);
}

void draw_step_text(const Workbench& bench) {
  const Lecture& lecture = *bench.lecture;
  const Step& step = lecture.step();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const Font font = window.x < px(900) || window.y < px(560) ? Font::Body : Font::Prose;
  if (lecture.finished) {
    const Document& next = *lecture.next_lesson();
    return prose("Next: " + next.title + ", in " + std::to_string(next.steps.size()) + " steps.",
                 font);
  }
  if (!step.text.empty()) prose(fill_in_figures(bench, step.text), font);
  if (!step.question.empty()) {
    prose(fill_in_figures(bench, step.question), font,
          lecture.asking() ? colours().accent : colours().dim);
  }
  if (!lecture.asking() && !step.answer.empty()) prose(fill_in_figures(bench, step.answer), font);
}

}  // namespace

void draw_lesson_card(Workbench& bench) {
  const Lecture& lecture = *bench.lecture;
  const bool has_way_back = bench.is_maximised() && bench.scene.view.panel != Panel::Step;
  const float right =
      ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(204) -
      (has_way_back ? button_width("Maximize") + ImGui::GetStyle().ItemSpacing.x : 0);
  draw_step_title(lecture, right);
  ImGui::SameLine(right);
  if (has_way_back) {
    const Shortcut& full = bench.shortcut("full");
    if (button(full.id, full.label, full.help + "  (" + full.keys.front() + ")", true))
      full.run(bench);
    ImGui::SameLine();
  }
  const bool back = button("previous-step", "Back", "The step before  (PageUp)", false, px(60));
  ImGui::SameLine();
  const bool leaves = lecture.at_end() && lecture.next_lesson() == nullptr;
  const bool next = button("next-step",
                           lecture.asking()   ? "Reveal"
                           : lecture.finished ? "Next lesson"
                           : lecture.at_end() ? "Finish"
                                              : "Next",
                           leaves ? "Leave the lesson" : "Go on  (PageDown)", true, px(100));
  ImGui::SameLine();
  const bool close =
      button("close-lesson", "×", "Leave the lesson, and keep the scene", false, px(30));
  draw_step_text(bench);
  if (close || (next && leaves)) {
    bench.lecture.reset();
  } else if (back || next) {
    step_lesson(bench, back ? -1 : 1);
  }
}

}  // namespace wg
