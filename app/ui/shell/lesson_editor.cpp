// The sheet on which a lecturer edits, reorders and deletes the steps of a lesson.
#include <fmt/core.h>

#include "ui/shell/parts.hpp"
#include "ui/state/lesson_editing.hpp"
#include "ui/widgets/text_box.hpp"

namespace wg {
namespace {

std::string label_of_step(const Step& step, int number) {
  const std::string& words = !step.title.empty()  ? step.title
                             : !step.text.empty() ? step.text
                                                  : step.question;
  return fmt::format("{}  {}", number, words.substr(0, words.find('\n')));
}

void draw_step_list(LessonEditing& editing, float height) {
  ImGui::BeginChild("steps", {0.3F * ImGui::GetContentRegionAvail().x, height});
  const std::vector<Step>& steps = editing.file.lesson().steps;
  for (int i = 0; i < std::ssize(steps); ++i) {
    if (list_item("step:" + std::to_string(i + 1), label_of_step(steps[i], i + 1),
                  steps[i].has_scene ? "" : "text", i == editing.index)) {
      editing.select(i);
    }
  }
  ImGui::EndChild();
}

void draw_step_words(LessonEditing& editing, float height) {
  ImGui::BeginChild("words", {0, height});
  // A field that has the keyboard keeps its own text, so another step needs other fields.
  ImGui::PushID(editing.selections);
  Step& words = editing.words;
  const float line = ImGui::GetTextLineHeight();
  const float spare = std::max(height - 4 * ImGui::GetFrameHeightWithSpacing() - 2 * line, 0.0F);
  bool is_changed = text_box({"step-title", "Title"}, words.title, 0);
  is_changed |=
      text_box({"step-text", "Text", "Put code between backticks"}, words.text, 0.55F * spare);
  is_changed |= text_box({"step-question", "Question", "It is asked before its answer is shown"},
                         words.question, 0.15F * spare);
  is_changed |= text_box({"step-answer", "Answer"}, words.answer, 0.3F * spare);
  ImGui::PopID();
  remark("Every change is saved at once.");
  ImGui::EndChild();
  if (is_changed) editing.save_words();
}

void draw_step_commands(Workbench& bench, LessonEditing& editing) {
  const int index = editing.index;
  const auto count = std::ssize(editing.file.lesson().steps);
  const auto command = [&](bool is_possible, const char* id, const char* label, const char* help,
                           int next_index, const std::function<void(LessonFile&)>& change) {
    ImGui::BeginDisabled(!is_possible);
    if (next_button(id, label, help)) editing.apply(change, next_index);
    ImGui::EndDisabled();
  };
  ImGui::Dummy({0, 0});
  command(index > 0, "step-up", "Move up", "Show this step earlier", index - 1,
          [&](LessonFile& file) { file.swap_with_next(index - 1); });
  command(index + 1 < count, "step-down", "Move down", "Show this step later", index + 1,
          [&](LessonFile& file) { file.swap_with_next(index); });
  command(count > 1, "step-delete", "Delete", "Remove this step from the lesson", index,
          [&](LessonFile& file) { file.remove(index); });
  command(true, "step-add-text", "Add a text step", "Add a step with no picture after this one",
          index + 1, [&](LessonFile& file) { file.add_text_step_after(index); });
  command(true, "step-take-scene", "Use the scene on show",
          "Let this step show the scene that is behind this sheet", index,
          [&](LessonFile& file) { file.set_scene(index, scene_for_step(bench)); });
  command(editing.words.has_scene, "step-only-text", "Only text", "Remove this step's scene", index,
          [&](LessonFile& file) { file.set_scene(index, {}); });
  command(editing.file.can_undo(), "step-undo", "Undo", "Take back the last change", index,
          &LessonFile::undo);
}

}  // namespace

void draw_lesson_editor(Workbench& bench) {
  LessonEditing& editing = *bench.sheets.lesson_editing;
  const std::filesystem::path path = editing.file.lesson().name;
  text("Edit " + path.filename().string(), Font::Strong);
  tooltip(path.string());
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y - px(170), px(130), px(400));
  draw_step_list(editing, height);
  ImGui::SameLine();
  draw_step_words(editing, height);
  if (!editing.problem.empty()) paragraph(editing.problem, Font::Body, colours().warning);
  draw_step_commands(bench, editing);
  if (next_button("close-lesson-editor", "Done", "Show this step  (Esc)", true))
    finish_editing_lesson(bench);
}

}  // namespace wg
