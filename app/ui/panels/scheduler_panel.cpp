// A toy GPU, which hands out blocks a step at a time.
#include <algorithm>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "scene/fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/columns.hpp"

namespace wg {
namespace {

ToyScheduler scheduler_in(const View& view) {
  ToyScheduler scheduler(view.toy);
  for (int step = 0; step < view.toy_steps; ++step) scheduler.step();
  return scheduler;
}

void draw_toy_block(const Box& box, int block, ImU32 colour) {
  fill(box.inset(px(1)), colour, px(3));
  if (box.width() <= px(14)) return;
  draw_text(box.middle(), std::to_string(block), box.height() > px(28) ? Font::Prose : Font::Small,
            ink_on(colour), {0.5F, 0.5F});
}

void draw_queue(const char* name, const std::vector<int>& blocks, ImU32 colour, float height) {
  const Box label = reserve(height, px(92));
  draw_text(label.at(0, 0.5), name, Font::Body, colours().dim, {0, 0.5F});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{px(1), px(4)});
  const float width = std::min(1.2F * height, px(40));
  for (const int block : blocks) {
    flow(width);
    draw_toy_block(reserve(height, width), block, colour);
  }
  ImGui::PopStyleVar();
}

/// A resident block has its SM's colour, as on the SM map.
void draw_sm(const ToyScheduler& scheduler, std::size_t sm, float height) {
  const ToyGpu& gpu = scheduler.gpu();
  const std::vector<ToyScheduler::Resident>& residents = scheduler.sms()[sm];
  const auto draw_resource = [&](const char* name, int each, int capacity) {
    const Box row = reserve(height);
    draw_text(row.at(0, 0.5), "SM " + std::to_string(sm) + name, Font::Small, colours().dim,
              {0, 0.5F});
    draw_text(row.at(1, 0.5),
              std::to_string(each * residents.size()) + "/" + std::to_string(capacity), Font::Mono,
              colours().text, {1, 0.5F});
    const Box track{row.left + px(96), row.top, row.right - px(76), row.bottom};
    fill(track, colours().raised, px(3));
    for (int i = 0; each > 0 && i < std::ssize(residents); ++i) {
      const Box box{track.at(1.0 * i * each / capacity, 0).x, track.top,
                    track.at((i + 1.0) * each / capacity, 0).x, track.bottom};
      draw_toy_block(box, residents[i].block, palette::sms.at(sm));
    }
  };
  draw_resource(" threads", gpu.threads_a_block, gpu.threads_an_sm);
  draw_resource(" shared", gpu.shared_bytes_a_block, gpu.shared_bytes_an_sm);
  ImGui::Dummy({0, 0});
}

void draw_toy_setup(View& view) {
  const ToyGpu before = view.toy;
  for (const Field<View>& field : view_fields()) {
    const ParamSpec& spec = field.spec;
    if (!spec.name.starts_with("toy-") || spec.name == "toy-steps") continue;
    int value = std::get<int>(field.get(view).value_or(spec.initial));
    if (slider({.id = spec.name, .label = spec.help, .help = spec.help, .label_width = px(170)},
               value, static_cast<int>(spec.min), static_cast<int>(spec.max))) {
      field.set(view, value);
    }
  }
  if (button("toy-default", "Defaults", "The default toy GPU")) view.toy = {};
  if (view.toy != before) view.toy_steps = 0;
}

class SchedulerPanel final : public SidePanel {
 public:
  bool needs_a_job() const override { return false; }
  bool advance() override { return advances_ = true; }

  void draw(Workbench& bench) override {
    View& view = bench.scene.view;
    const ToyScheduler scheduler = scheduler_in(view);
    const Occupancy fit = view.toy.fit();
    const Columns columns(0.62F);
    heading(bench.hides(Topic::Occupancy) ? "A toy GPU"
                                          : "A toy GPU: " + std::to_string(fit.blocks) +
                                                (fit.blocks == 1 ? " block" : " blocks") +
                                                " per SM, limited by " + fit.limited_by());
    advances_ |= button("toy-step", "Step", "Start the next block, or end one  (.)",
                        !scheduler.finished(), px(80));
    if (std::exchange(advances_, false) && !scheduler.finished()) ++view.toy_steps;
    if (next_button("toy-restart", "Restart", "Put all the blocks back in the queue"))
      view.toy_steps = 0;
    paragraph(scheduler.last_event(), columns.side_by_side() ? Font::Prose : Font::Body);
    const auto rows = static_cast<float>(2 * view.toy.sms + 3);
    const float height =
        columns.side_by_side()
            ? std::clamp(ImGui::GetContentRegionAvail().y / rows - px(8), px(20), px(48))
            : px(20);
    std::vector<int> waiting;
    for (int block = scheduler.started(); block < view.toy.blocks; ++block)
      waiting.push_back(block);
    draw_queue("Waiting", waiting, colours().dim, std::min(height, px(32)));
    for (std::size_t sm = 0; sm < scheduler.sms().size(); ++sm) draw_sm(scheduler, sm, height);
    draw_queue("Done", scheduler.ended(), colours().hovered, std::min(height, px(32)));
    columns.next();
    heading("Set it up");
    draw_toy_setup(view);
  }

 private:
  bool advances_ = false;  ///< by the Advance key
};

}  // namespace

std::unique_ptr<SidePanel> make_scheduler_panel() {
  return std::make_unique<SchedulerPanel>();
}

}  // namespace wg
