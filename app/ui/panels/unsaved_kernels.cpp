// The Source panel's questions about text that is not in its file.
#include "ui/panels/panels.hpp"

namespace wg {
namespace {

void put_question(const std::string& words, float spare) {
  ImGui::AlignTextToFramePadding();
  text(fitted(words, Font::Body, ImGui::GetContentRegionAvail().x - spare), Font::Body,
       colours().warning);
}

void draw_conflict(Workbench& bench, const OpenKernel& kernel) {
  put_question(kernel.name() + " has changed on disk, and here too.", px(230));
  if (next_button("keep-mine", "Keep mine", "The next save replaces the file"))
    return bench.editing.with_copy(bench.scene.setup, &WorkingCopy::keep_mine);
  if (next_button("take-theirs", "Load the file", "Undo brings your text back"))
    bench.editing.with_copy(bench.scene.setup, &WorkingCopy::take_theirs);
}

/// True where the list has changed.
bool draw_offer(Workbench& bench, const OpenKernel& kernel, int index) {
  const std::string number = std::to_string(index + 1);
  const std::string discard = "discard:" + number;
  put_question("Unsaved changes to " + kernel.name(), px(170));
  tooltip(kernel.copy.path());
  if (next_button("restore:" + number, "Restore", "Go on editing that text")) {
    remember_scene(bench);
    bench.editing.restore(bench.scene.setup, index);
    bench.panels.at(Panel::Source)->start_scene();
    return true;
  }
  if (next_button(discard, "Discard", "Forget those changes")) ImGui::OpenPopup(discard.c_str());
  if (!ImGui::BeginPopup(discard.c_str())) return false;
  const bool is_sure = button("discard-for-good", "Discard for good", "This cannot be undone");
  if (is_sure) {
    bench.editing.discard(index);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return is_sure;
}

}  // namespace

void draw_unsaved_kernels(Workbench& bench) {
  constexpr int most_offers = 2;
  if (const OpenKernel* kernel = bench.editing.current()) {
    if (kernel->copy.has_conflict()) draw_conflict(bench, *kernel);
    if (const std::string& why = kernel->copy.recovery_problem(); !why.empty())
      paragraph("No recovery copy could be written, so save your text soon. " + why, Font::Small,
                colours().warning);
  }
  if (bench.mode.presenting && !bench.mode.controls_shown) return;  // a slide stays clear
  const std::list<OpenKernel>& kept = bench.editing.set_aside();
  int index = 0;
  for (auto at = kept.begin(); at != kept.end() && index < most_offers; ++at) {
    if (draw_offer(bench, *at, index++)) return;
  }
  if (index == std::ssize(kept)) return;
  if (next_button("older-unsaved", std::to_string(kept.size() - index) + " more",
                  "Show the next of the kernels with unsaved changes"))
    bench.editing.rotate_set_aside();
}

}  // namespace wg
