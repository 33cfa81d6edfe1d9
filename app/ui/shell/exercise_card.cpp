// The list of exercises, and the card with one's goal, hints and verdict.
#include <algorithm>

#include "core/text.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/exercises.hpp"
#include "ui/state/files.hpp"
#include "ui/widgets/prose.hpp"

namespace wg {
namespace {

/// Null for a lecturer's exercise, and for the last.
ExercisePtr exercise_after(const ExercisePtr& exercise) {
  const std::vector<ExercisePtr>& all = built_in_exercises();
  const auto place = std::ranges::find(all, exercise);
  return all.end() - place > 1 ? place[1] : nullptr;
}

void draw_check_mark(const std::string& words, std::optional<bool> passed, bool is_current) {
  const std::string marked = (!passed ? "" : *passed ? "✓ " : "× ") + words;
  flow(text_size(marked, Font::Small).x + px(6));
  const ImU32 colour = !passed ? colours().dim : *passed ? colours().accent : colours().fault;
  text(marked + "  ", Font::Small, is_current ? colour : faded(colour, 0.5F));
}

std::string verdict_of(const Grade& grade) {
  if (grade.passed()) return "Passed";
  const FindingKind kind = grade.faults.front().kind;
  return kind == FindingKind::Compile  ? "Does not compile"
         : kind == FindingKind::Budget ? "Right, but over budget"
                                       : "Not yet";
}

void draw_case_verdicts(Workbench& bench, const Attempt& attempt) {
  const Grade& grade = attempt.graded->grade;
  for (std::size_t i = 0; i < grade.cases.size(); ++i) {
    const CaseVerdict& each = grade.cases[i];
    const char* mark = !each.passed ? "" : *each.passed ? "✓ " : "× ";
    if (next_button("case:" + std::to_string(i + 1), mark + fitted(each.name, Font::Body, px(200)),
                    "Run this case in the panels above", i == attempt.shown_case)) {
      show_case(bench, i);
    }
  }
  const std::vector<Spending>& spending = grade.cases.at(attempt.shown_case).spending;
  for (const Spending& each : spending)
    draw_check_mark(each.text(), !each.is_over(), attempt.is_current);
  if (!spending.empty()) return;
  for (const Budget& budget : attempt.exercise->cases.at(attempt.shown_case).budgets)
    draw_check_mark(to_text(budget), {}, attempt.is_current);
}

void draw_exercise_verdict(Workbench& bench, const Attempt& attempt) {
  const Exercise& exercise = *attempt.exercise;
  if (const std::string failure = attempt.grading.failure(); !failure.empty()) {
    return paragraph("The exercise cannot be checked. " + failure, Font::Body, colours().warning);
  }
  if (!attempt.graded) return text("Checking…", Font::Strong, colours().dim);
  const Grade& grade = attempt.graded->grade;
  const ImU32 colour = grade.passed() ? colours().accent : colours().fault;
  if (exercise.is_program()) ImGui::AlignTextToFramePadding();
  text(attempt.is_current ? verdict_of(grade) : "Checking…", Font::Strong,
       attempt.is_current ? colour : colours().dim);
  if (exercise.is_program()) return draw_case_verdicts(bench, attempt);
  for (const auto& [size, passed] : grade.sizes) {
    draw_check_mark(to_text(size), passed, attempt.is_current);
  }
  for (std::size_t i = 0; i < exercise.budgets.size(); ++i) {
    ImGui::Dummy({0, 0});
    grade.spending.empty() ? draw_check_mark(to_text(exercise.budgets[i]), {}, attempt.is_current)
                           : draw_check_mark(grade.spending[i].text(), !grade.spending[i].is_over(),
                                             attempt.is_current);
  }
}

/// The editor lists the faults at the size on show. Those at another size, and a program's wrong
/// output, are only here.
void draw_hidden_fault(const Workbench& bench, const Attempt& attempt) {
  if (!attempt.graded || attempt.graded->grade.passed()) return;
  const Results& results = bench.results();
  const ProgramRun* run = results.program.findings();
  const bool editor_has_one =
      attempt.exercise->is_program()
          ? run != nullptr && !run->faults.empty()
          : results.job_error || !results.check || !results.check->faults.empty();
  if (editor_has_one && bench.shows(Panel::Source)) return;
  const Finding& fault = attempt.graded->grade.faults.front();
  prose((fault.line > 0 ? "Line " + std::to_string(fault.line) + ": " : "") +
            kind_name(fault.kind) + ": " + fault.message.substr(0, 600),
        Font::Body, attempt.is_current ? colours().fault : colours().dim);
}

void draw_hints(Workbench& bench, Attempt& attempt) {
  const std::vector<std::string>& hints = attempt.exercise->hints;
  for (int i = 0; i < attempt.progress.hints_shown; ++i) {
    const std::string number = std::to_string(i + 1);
    if (next_button("hint:" + number, i == 0 ? "Hint 1" : number, "Show or hide this hint",
                    attempt.hint == i)) {
      attempt.hint = attempt.hint == i ? -1 : i;
    }
  }
  const auto left = std::ssize(hints) - attempt.progress.hints_shown;
  if (left > 0 && next_button("next-hint", attempt.progress.hints_shown == 0 ? "Hint" : "Next hint",
                              std::to_string(left) + " more to show")) {
    show_next_hint(bench);
  }
}

void draw_exercise_buttons(Workbench& bench, Attempt& attempt) {
  ImGui::Dummy({0, 0});
  draw_hints(bench, attempt);
  const OpenKernel* kernel = bench.editing.current();
  const bool has_started = kernel != nullptr && kernel->copy.text() != attempt.exercise->skeleton;
  const bool can_restore = kernel != nullptr && !has_started && attempt.earlier_text;
  if (kernel != nullptr && !can_restore &&
      next_button("start-over", "Start over",
                  "Go back to the starting code. A copy of your text is kept")) {
    start_over(bench);
  } else if (can_restore && next_button("restore-earlier", "Restore",
                                        "Bring back your text from before Start over")) {
    restore_earlier_text(bench);
  }
  if (next_button("all-exercises", "All exercises", "List the exercises. Your text is saved"))
    open_exercises(bench);
}

}  // namespace

void draw_exercise_list(Workbench& bench) {
  const std::vector<ListedExercise> list = bench.exercises.list;
  const auto passes = std::ranges::count_if(
      list, [](const ListedExercise& each) { return each.progress.has_passed; });
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(30);
  ImGui::AlignTextToFramePadding();
  text("Exercises", Font::Strong, colours().accent);
  ImGui::SameLine(0, px(10));
  text(std::to_string(passes) + " of " + std::to_string(list.size()) + " passed", Font::Body,
       colours().dim);
  ImGui::SameLine(right);
  if (button("close-exercises", "×", "Close  (Esc)", false, px(30))) bench.exercises.list.clear();
  const Attempt* attempt = bench.exercises.attempt.get();
  ExercisePtr chosen;
  int number = 0;
  for (const auto& [exercise, progress] : list) {
    const std::string label = std::to_string(++number) + "  " + exercise->title;
    const std::string id = exercise->is_built_in ? exercise->name : std::to_string(number);
    if (list_item("exercise:" + id, label, (progress.has_passed ? "✓ " : "") + progress.word(),
                  attempt != nullptr && attempt->exercise == exercise)) {
      chosen = exercise;
    }
  }
  remark(
      "Each is checked in the emulator, so no GPU is needed. Open or drop your lecturer's "
      "exercise file to add it.");
  if (chosen) start_exercise(bench, chosen);
}

void draw_exercise_card(Workbench& bench) {
  Attempt& attempt = *bench.exercises.attempt;
  const Exercise& exercise = *attempt.exercise;
  const ExercisePtr next = attempt.progress.has_passed ? exercise_after(attempt.exercise) : nullptr;
  const float right =
      ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(next ? 100 : 30);
  ImGui::AlignTextToFramePadding();
  text(fitted(exercise.title, Font::Strong, right - ImGui::GetCursorPosX()), Font::Strong,
       colours().accent);
  ImGui::SameLine(right);
  const bool goes_on = next && button("next-exercise", "Next", next->title, true, px(64));
  if (next) ImGui::SameLine(right + px(70));
  const bool leaves =
      button("close-exercise", "×", "Leave the exercise. Your text is saved", false, px(30));

  for (const std::string& goal : exercise.goal) prose(goal, Font::Body);
  draw_exercise_buttons(bench, attempt);
  if (attempt.hint >= 0) prose(exercise.hints.at(attempt.hint), Font::Body);
  ImGui::Separator();
  draw_exercise_verdict(bench, attempt);
  draw_hidden_fault(bench, attempt);

  if (goes_on) start_exercise(bench, next);
  if (leaves) leave_exercise(bench);
}

}  // namespace wg
