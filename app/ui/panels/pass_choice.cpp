#include "ui/panels/panels.hpp"
#include "ui/panels/program/program.hpp"

namespace wg {

void draw_pass_choice(Workbench& bench) {
  if (bench.scene.setup.has_program()) return draw_launch_choice(bench);
  const std::vector<LaunchText>& launches = bench.results().job()->plan.texts;
  for (int i = 0; launches.size() > 1 && i < std::ssize(launches); ++i) {
    if (next_button("pass:" + std::to_string(i + 1), launches[i].kernel, "Show this launch",
                    i == bench.pass())) {
      bench.scene.view.pass = i + 1;
    }
  }
}

}  // namespace wg
