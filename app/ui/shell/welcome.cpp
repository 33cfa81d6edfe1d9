// The ways in that a first start offers.
#include "course/lessons.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/files.hpp"

namespace wg {

void draw_welcome(Workbench& bench) {
  const Document& first = built_in_lessons().front();
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(30);
  ImGui::AlignTextToFramePadding();
  text("Welcome to warpglass", Font::Strong, colours().accent);
  ImGui::SameLine(right);
  if (button("welcome-explore", "×", "Hide this. The Learn and File menus have both choices", false,
             px(30))) {
    end_welcome(bench);
  }
  paragraph(std::string("This picture is the result of a CUDA kernel. Drag a slider to change it, "
                        "or drop your own .cu file here.") +
                (bench.results().why_no_gpu.empty() ? "" : " You do not need a GPU."),
            Font::Prose);
  if (button("welcome-lesson", "Start the first lesson", first.title, true))
    open_lesson(bench, first);
  if (next_button("welcome-open", "Open a kernel or a picture…",
                  "Open a .cu file or an image  (Ctrl+O)")) {
    start_dialog(bench, FileDialog::Aim::Open);
  }
  ImGui::Dummy({0, 0});
}

}  // namespace wg
