#include <algorithm>

#include "core/text.hpp"
#include "model/limits.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

void draw_limits(const Occupancy& occupancy) {
  std::vector<Bar> rows;
  rows.reserve(occupancy.limits.size());
  for (const auto& [resource, blocks] : occupancy.limits) {
    rows.push_back({resource, 1.0 * blocks, std::to_string(blocks),
                    blocks == occupancy.blocks ? colours().accent : colours().hovered,
                    "The blocks that this resource alone would allow on an SM"});
  }
  bars(rows);
}

/// `added_bytes` of shared memory come on top of what the kernel asks for at each size.
void draw_curve(const Workbench& bench, const Residency& residency, int added_bytes) {
  const BlockCurve* curve = bench.results().curve.get();
  std::vector<double> sizes;
  std::vector<double> percents;
  for (const auto& [threads, shared_bytes, is_legal] :
       curve != nullptr ? std::span(curve->sizes) : std::span<const BlockCurve::Size>()) {
    const BlockNeeds needs{threads, residency.needs.registers_a_thread,
                           std::max(shared_bytes + added_bytes, 0)};
    sizes.push_back(threads);
    percents.push_back(is_legal ? 100 * occupancy(residency.card, needs).share : 0);
  }
  const FixedPlot plot("occupancy-curve",
                       std::clamp(ImGui::GetContentRegionAvail().y - px(4), px(100), px(190)));
  if (!plot) return;
  set_up_axis(ImAxis_X1, nullptr, 0, max_threads_a_block + 40);
  set_up_axis(ImAxis_Y1, nullptr, 0, 108);
  ImPlot::SetupAxisTicks(ImAxis_X1, 0, max_threads_a_block, 5);
  ImPlot::SetupAxisFormat(ImAxis_Y1, "%.0f%%");
  ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 100, 3);
  plot_line(sizes, percents, colours().dim);
  plot_point(residency.needs.threads, 100 * residency.occupancy.share, colours().accent, 5);
}

class OccupancyPanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_curve = true; }

  void start_scene() override { what_if_ = {}; }

  void draw(Workbench& bench) override {
    const bool live = bench.results().card_is_at_hand;
    panel_title("Occupancy");
    draw_pass_choice(bench);
    if (is_supposing() &&
        next_button("what-if-reset", "As compiled", "Go back to the kernel's own figures"))
      what_if_ = {};
    live ? remark(bench.card().name) : draw_card_choice(bench);
    const std::optional<Residency> real = bench.residency();
    if (!real) return paragraph("CUDA would refuse this launch, so no block would run.");
    const Residency residency = suppose(bench, *real);
    const auto& [card, needs, occupancy, waves, runtime_blocks] = residency;
    if (bench.hides(Topic::Occupancy)) return remark(hidden_note);
    if (is_supposing()) {
      paragraph("What if: the kernel really has " + std::to_string(real->needs.registers_a_thread) +
                    " registers and " + grouped(real->needs.shared_bytes) + " bytes, and " +
                    percent(real->occupancy.share, 0) + " occupancy.",
                Font::Small, colours().estimate);
    } else {
      remark(live ? "Drag a slider to see what other figures would do."
                  : "These figures are for sm_90. Drag a slider to see what others would do.");
    }

    heading(std::to_string(occupancy.blocks) + " blocks per SM, limited by " +
            occupancy.limited_by());
    draw_limits(occupancy);
    fact("Warp slots filled", percent(occupancy.share, 0),
         "This is the occupancy. An SM has room for " +
             std::to_string(card.threads_an_sm / warp_size) + " warps");
    fact("Waves on " + std::to_string(card.sms) + " SMs", fixed(waves, 2),
         "How many times the card is filled to run the whole grid");
    if (runtime_blocks && !is_supposing()) {
      fact("CUDA's own answer", std::to_string(*runtime_blocks) + " blocks",
           "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    }
    heading("Occupancy by threads per block");
    draw_curve(bench, residency, needs.shared_bytes - real->needs.shared_bytes);
  }

 private:
  struct WhatIf {
    std::string kernel;  ///< that these stand in for
    std::optional<int> registers;
    std::optional<int> shared_bytes;
  };

  bool is_supposing() const { return what_if_.registers || what_if_.shared_bytes; }

  /// Draws what a block needs, and returns the residency with those needs.
  Residency suppose(const Workbench& bench, Residency residency) {
    constexpr int most_registers = 255;
    const Job& job = *bench.results().job();
    const Launch& launch = job.plan.launches.at(bench.pass());
    if (const std::string kernel = job.family() + launch.kernel; kernel != what_if_.kernel)
      what_if_ = {kernel};
    const Card& card = residency.card;
    BlockNeeds& needs = residency.needs;
    const auto adjust = [](const Row& row, std::optional<int>& supposed, int& value, int most) {
      value = supposed.value_or(value);
      if (slider(row, value, 0, most)) supposed = value;
    };
    fact("Threads per block", grouped(needs.threads));
    adjust({.id = "what-if-registers", .label = "Registers", .help = "Per thread", .linear = true},
           what_if_.registers, needs.registers_a_thread, most_registers);
    adjust({.id = "what-if-shared",
            .label = "Shared bytes",
            .help = "Per block. The driver adds " + grouped(card.reserved_shared_bytes) +
                    " bytes; an SM has " + grouped(card.shared_bytes_an_sm),
            .linear = true},
           what_if_.shared_bytes, needs.shared_bytes,
           card.shared_bytes_an_sm - card.reserved_shared_bytes);
    residency.occupancy = occupancy(card, needs);
    residency.waves = waves(card, residency.occupancy, launch.grid);
    return residency;
  }

  WhatIf what_if_;
};

}  // namespace

std::unique_ptr<SidePanel> make_occupancy_panel() {
  return std::make_unique<OccupancyPanel>();
}

}  // namespace wg
