// The question before a quit that would lose text.
#include "ui/shell/parts.hpp"
#include "ui/state/kernel_files.hpp"

namespace wg {

void draw_quit_sheet(Workbench& bench) {
  const OpenKernel* kernel = bench.editing.kernel_at_risk();
  if (kernel == nullptr) {
    bench.sheets.asks_before_quitting = false;
    return;
  }
  paragraph("Quit, and lose your changes to " + kernel->name() + "?", Font::Strong);
  paragraph(
      "They are not saved, and no recovery copy could be written. Free some disk space, or save "
      "them in another place.");
  remark(kernel->copy.recovery_problem());
  if (button("quit-save", "Save as", "Choose where to save the text", true)) {
    bench.sheets.asks_before_quitting = false;
    return save_kernel_at_risk(bench);
  }
  if (next_button("quit-cancel", "Cancel", "Go on working  (Esc)")) {
    bench.sheets.asks_before_quitting = false;
  }
  if (next_button("quit-anyway", "Quit and lose them", "This cannot be undone")) {
    bench.requests.quit = true;
  }
}

}  // namespace wg
