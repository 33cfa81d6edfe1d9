// A program's two memories, and what one allocation holds.
#include "core/text.hpp"
#include "ui/panels/program/allocation_view.hpp"
#include "ui/panels/program/memory_map.hpp"
#include "ui/panels/program/program.hpp"

namespace wg {
namespace {

class MemoryPanel final : public ProgramPanel {
 public:
  float width() const override { return 560; }

  void draw(Workbench& bench) override {
    const ProgramResults& program = bench.results().program;
    // While the next launch is on its way, the one before stays, with its own run.
    const auto launch = program.launch && program.launch->job ? program.launch : nullptr;
    const RanProgramPtr ran = launch ? launch->ran : program.ran;
    if (!ran) return remark(why_no_launch(program));
    if (ran != ran_ || launch != launch_) map_.arrange(*ran, launch.get());
    ran_ = ran;
    launch_ = launch;

    if (launch) {
      const Launch& made = launch->plan.launches[0];
      ImGui::AlignTextToFramePadding();
      text(fitted(fmt::format("{}<<<{}, {}>>>", made.kernel, sides_text(made.grid),
                              sides_text(made.block)),
                  Font::Mono, ImGui::GetContentRegionAvail().x),
           Font::Mono);
    } else {
      ImGui::Dummy({0, 0});
    }
    draw_launch_choice(bench);
    const float room = ImGui::GetContentRegionAvail().y;
    const float most = launch ? std::max(room - px(230), 0.3F * room) : room - px(30);
    ImGui::BeginChild("map", {0, std::max(std::min(map_.height(), most), 1.0F)});
    map_.draw(bench, *ran, launch.get());
    ImGui::EndChild();
    launch ? view_.draw(bench, *launch) : remark(why_no_launch(program));
  }

 private:
  static std::string sides_text(Dim3 sides) {
    return sides.y == 1 && sides.z == 1 ? std::to_string(sides.x) : to_text(sides);
  }

  RanProgramPtr ran_;
  std::shared_ptr<const ChosenLaunch> launch_;
  MemoryMap map_;
  AllocationView view_;
};

}  // namespace

std::unique_ptr<SidePanel> make_memory_panel() {
  return std::make_unique<MemoryPanel>();
}

}  // namespace wg
