#include <algorithm>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// Returns whether every block of the SMs shown was drawn.
bool draw_lanes(const SmMap& map, int sms, double share) {
  constexpr int most_drawn = 40'000;
  const Box box = reserve(std::max(ImGui::GetContentRegionAvail().y - px(44), px(120)));
  const Box plot{box.left + px(46), box.top, box.right, box.bottom - px(18)};
  const float row_height = plot.height() / static_cast<float>(sms);
  const float slot_height = row_height * 0.9F / static_cast<float>(map.slots);
  const float length_us = std::max(map.length_us, 1e-3F);
  const auto now_us = static_cast<float>(share) * length_us;
  const int label_step = static_cast<int>(px(16) / row_height) + 1;
  for (int sm = 0; sm < sms; sm += label_step) {
    draw_text({box.left, plot.top + row_height * static_cast<float>(sm)},
              "SM " + std::to_string(sm), Font::Small, colours().dim);
  }
  int drawn = 0;
  for (const BlockRun& run : map.blocks) {
    const auto sm = static_cast<int>(run.sm);
    if (sm >= sms || ++drawn > most_drawn) continue;
    const float top = plot.top + row_height * run.sm + slot_height * run.slot;
    const float left = plot.at(run.start_us / length_us, 0).x;
    const float right = std::max(plot.at(run.end_us / length_us, 0).x - 1, left + 1);
    const ImU32 colour = palette::sms.at(sm % palette::sms.size());
    const bool lit = share >= 1 || (run.start_us <= now_us && now_us < run.end_us);
    fill({left, top, right, top + (slot_height > 3 ? slot_height - 1 : slot_height)},
         lit ? colour : faded(colour, run.start_us > now_us ? 0.12F : 0.45F));
  }
  if (share < 1) line(plot.at(share, 0), plot.at(share, 1), colours().text, 1.5F);
  draw_text(plot.at(0, 1), "0", Font::Small, colours().dim);
  draw_text(plot.at(1, 1), duration_text(map.length_us / 1000), Font::Small, colours().dim, {1, 0});
  return drawn <= most_drawn;
}

class TimelinePanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_sm_map = true; }
  bool advance() override { return shows_toy_ && toy_->advance(); }

  void draw(Workbench& bench) override {
    ImGui::AlignTextToFramePadding();
    text("Blocks on SMs", Font::Strong);
    draw_pass_choice(bench);
    const SmMap* map = bench.results().sm_map.get();
    if (map == nullptr) return remark(bench.paused ? "Paused." : "Measuring…");
    shows_toy_ = !bench.results().card_is_at_hand;
    if (!map->failure.empty()) {
      paragraph(map->failure);
      if (shows_toy_) toy_->draw(bench);
      return;
    }

    if (!map->coarse_clock.empty()) paragraph(map->coarse_clock, Font::Small, colours().warning);
    Playback& playback = bench.playback;
    if (next_button("play", playback.playing ? "Stop" : "Play",
                    "Replay the launch slowly, here and on the picture  (.)", playback.playing)) {
      playback.toggle();
      bench.scene.view.overlay = Overlay::Sms;
    }
    if (slider({.id = "time",
                .label = "Time",
                .help = "The share of the launch that has run",
                .linear = true},
               playback.share, 0, 1))
      playback.playing = false;
    slider({"seconds", "Seconds", "How long the replay takes"}, playback.seconds, 2, 60);
    playback.sms_shown = std::min(playback.sms_shown, map->sms);
    slider({"sms-shown", "SMs shown", "How many SMs get a row"}, playback.sms_shown, 1, map->sms);
    const bool whole = draw_lanes(*map, playback.sms_shown, playback.share);
    remark(std::string(whole ? "" : "Only the first blocks are drawn. ") + "Measured on " +
           bench.card().name + " in a separate launch, which the measuring slows.");
  }

 private:
  std::unique_ptr<SidePanel> toy_ = make_scheduler_panel();  ///< stands in where there is no GPU
  bool shows_toy_ = false;
};

}  // namespace

std::unique_ptr<SidePanel> make_timeline_panel() {
  return std::make_unique<TimelinePanel>();
}

}  // namespace wg
