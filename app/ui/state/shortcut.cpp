#include "ui/state/shortcut.hpp"

#include "ui/state/workbench.hpp"

namespace wg {

void shortcut_button(Workbench& bench, const std::string& id) {
  const Shortcut& each = bench.shortcut(id);
  if (next_button(id, each.label, each.tooltip(), each.is_on && each.is_on(bench))) {
    each.run(bench);
  }
}

}  // namespace wg
