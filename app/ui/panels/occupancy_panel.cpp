#include <algorithm>

#include "core/text.hpp"
#include "model/limits.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"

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
  const Box box = reserve(std::clamp(ImGui::GetContentRegionAvail().y - px(4), px(100), px(150)));
  const Box plot{box.left + px(40), box.top + px(8), box.right - px(16), box.bottom - px(20)};
  const auto at = [&](std::int64_t threads, double share) {
    return plot.at(static_cast<double>(threads) / max_threads_a_block, 1 - share);
  };
  for (const double share : {0.0, 0.5, 1.0}) {
    line(at(0, share), at(max_threads_a_block, share), colours().line);
    draw_text({plot.left - px(6), at(0, share).y}, percent(share, 0), Font::Small, colours().dim,
              {1, 0.5F});
  }
  for (int threads = 0; threads <= max_threads_a_block; threads += 256) {
    draw_text({at(threads, 0).x, plot.bottom + px(4)}, std::to_string(threads), Font::Small,
              colours().dim, {0.5F, 0});
  }
  std::optional<ImVec2> last;
  for (const auto& [threads, shared_bytes, is_legal] :
       curve != nullptr ? std::span(curve->sizes) : std::span<const BlockCurve::Size>()) {
    const BlockNeeds needs{threads, residency.needs.registers_a_thread,
                           std::max(shared_bytes + added_bytes, 0)};
    const ImVec2 point = at(threads, is_legal ? occupancy(residency.card, needs).share : 0);
    line(last.value_or(point), point, colours().accent, 2);
    last = point;
  }
  dot(at(residency.needs.threads, residency.occupancy.share), colours().warning, 5);
}

class OccupancyPanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_curve = true; }

  void start_scene() override { what_if_ = {}; }

  void draw(Workbench& bench) override {
    const bool live = bench.results().card_is_at_hand;
    ImGui::AlignTextToFramePadding();
    text("Occupancy", Font::Strong);
    draw_pass_choice(bench);
    if (is_supposing() && next_button("what-if-reset", "As compiled", "Forget the what-if"))
      what_if_ = {};
    live ? remark(bench.card().name) : draw_card_choice(bench);
    const std::optional<Residency> real = bench.residency();
    if (!real) return paragraph("CUDA would refuse this launch, so no block is resident.");
    const Residency residency = suppose(bench, *real);
    const auto& [card, needs, occupancy, waves, runtime_blocks] = residency;
    if (bench.hides(Topic::Occupancy)) return remark(hidden_note);
    if (is_supposing()) {
      paragraph("What if: the kernel really has " + std::to_string(real->needs.registers_a_thread) +
                    " registers and " + grouped(real->needs.shared_bytes) + " bytes, and " +
                    percent(real->occupancy.share, 0) + " occupancy.",
                Font::Small, colours().estimate);
    } else {
      remark(live ? "As compiled. Drag either to see what would happen."
                  : "As compiled for sm_90. Drag either to see what would happen.");
    }

    heading(std::to_string(occupancy.blocks) + " blocks per SM, limited by " +
            occupancy.limited_by());
    draw_limits(occupancy);
    fact("Warp slots filled", percent(occupancy.share, 0),
         "Of " + std::to_string(card.threads_an_sm / warp_size) + " per SM");
    fact("Waves on " + std::to_string(card.sms) + " SMs", fixed(waves, 2),
         "How many times over the grid fills the card");
    if (runtime_blocks && !is_supposing()) {
      fact("CUDA's own answer", std::to_string(*runtime_blocks) + " blocks",
           "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    }
    heading("Occupancy over threads per block");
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
