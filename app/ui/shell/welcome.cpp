// The three ways in that a first start offers.
#include "course/lessons.hpp"
#include "ui/shell/parts.hpp"
#include "ui/state/files.hpp"

namespace wg {

void draw_welcome(Workbench& bench) {
  const Document& first = built_in_lessons().front();
  text("Welcome to warpglass", Font::Strong, colours().accent);
  paragraph(std::string("See what the threads of a CUDA kernel do, on a picture.") +
                (bench.results().why_no_gpu.empty()
                     ? ""
                     : " There is no GPU here, so the kernels run on the CPU."),
            Font::Prose);
  if (button("welcome-lesson", "Start the first lesson", first.title, true))
    open_lesson(bench, first);
  if (next_button("welcome-open", "Open a picture or a kernel",
                  "An image or a .cu file. You can also drop one on the window  (Ctrl+O)")) {
    start_dialog(bench, FileDialog::Aim::Open);
  }
  if (next_button("welcome-explore", "Explore",
                  "Pick a filter and drag its sliders; ? lists the keys"))
    end_welcome(bench);
}

}  // namespace wg
