#include <algorithm>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

/// Returns whether every block of the SMs shown was drawn.
bool draw_lanes(const SmMap& map, int sms, double share) {
  constexpr int most_drawn = 40'000;
  const FixedPlot plot("sm-timeline", std::max(ImGui::GetContentRegionAvail().y - px(44), px(120)));
  if (!plot) return true;
  const double length_us = std::max(map.length_us, 1e-3F);
  const double now_us = share * length_us;
  set_up_axis(ImAxis_X1, "time in µs", 0, length_us, ImPlotAxisFlags_NoGridLines);
  set_up_axis(ImAxis_Y1, nullptr, -0.5, sms - 0.5,
              ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_Invert);
  ImPlot::SetupAxisFormat(ImAxis_Y1, "SM %.0f");
  std::vector<double> named;
  for (int sm = 0; sm < sms; sm += divide_up(sms, 8)) named.push_back(sm);
  ImPlot::SetupAxisTicks(ImAxis_Y1, named.data(), static_cast<int>(named.size()));
  const double slot_height = 0.9 / map.slots;
  int drawn = 0;
  for (const BlockRun& run : map.blocks) {
    const auto sm = static_cast<int>(run.sm);
    if (sm >= sms || ++drawn > most_drawn) continue;
    const double top = sm - 0.45 + slot_height * run.slot;
    const ImVec2 from = ImPlot::PlotToPixels(run.start_us, top);
    const ImVec2 to = ImPlot::PlotToPixels(run.end_us, top + slot_height);
    const ImU32 colour = palette::sms.at(sm % palette::sms.size());
    const bool lit = share >= 1 || (run.start_us <= now_us && now_us < run.end_us);
    fill({from.x, from.y, std::max(to.x - 1, from.x + 1), to.y - from.y > 3 ? to.y - 1 : to.y},
         lit ? colour : faded(colour, run.start_us > now_us ? 0.12F : 0.45F));
  }
  if (share < 1) plot_line(std::array{now_us, now_us}, std::array{-0.5, sms - 0.5}, colours().text);
  return drawn <= most_drawn;
}

class TimelinePanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_sm_map = true; }
  bool advance() override { return shows_toy_ && toy_->advance(); }

  void draw(Workbench& bench) override {
    panel_title("Blocks on SMs");
    draw_pass_choice(bench);
    const SmMap* map = bench.results().sm_map.get();
    if (map == nullptr) return remark(bench.mode.paused ? "Paused." : "Measuring…");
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
    sms_shown_ = std::min(sms_shown_, map->sms);
    slider({"sms-shown", "SMs shown", "How many SMs get a row"}, sms_shown_, 1, map->sms);
    const bool whole = draw_lanes(*map, sms_shown_, playback.share);
    remark(std::string(whole ? "" : "Only the first blocks are drawn. ") + "Measured on " +
           bench.card().name +
           " in a separate launch. Measuring makes that launch a little slower.");
  }

 private:
  std::unique_ptr<SidePanel> toy_ = make_scheduler_panel();  ///< stands in where there is no GPU
  bool shows_toy_ = false;
  int sms_shown_ = 6;
};

}  // namespace

std::unique_ptr<SidePanel> make_timeline_panel() {
  return std::make_unique<TimelinePanel>();
}

}  // namespace wg
