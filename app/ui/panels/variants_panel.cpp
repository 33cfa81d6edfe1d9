// The times of all variants, and their roofline.
#include "scene/fields.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/roofline.hpp"
#include "ui/panels/sweep_view.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

class VariantsPanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_variant_sweep = true; }

  void draw(Workbench& bench) override {
    panel_title("All variants");
    const SweepResult* result = draw_sweep_header(bench, bench.session.variant_sweep(), "race");
    if (result == nullptr) return;
    const std::string current = bench.results().wanted->name();
    std::vector<Bar> rows;
    for (const SweepRow& row : result->rows) {
      const Job& job = *row.job;
      rows.push_back(
          {std::to_string(rows.size() + 1) + "  " + job.name(), row.time.median_ms,
           row.time.samples > 0  ? time_text(row)
           : row.skipped.empty() ? "…"
                                 : "skipped",
           job.name() == current ? origin_colour(*result, colours().accent) : colours().dim,
           row.skipped.empty()
               ? (job.origin.variant == nullptr ? "" : job.origin.variant->idea + ". ") +
                     (row.estimate ? row.estimate->reason + ". " : "") + "Click to use it"
               : row.skipped});
    }
    if (const auto clicked =
            bars(rows, ImGui::GetContentRegionAvail().y > px(340) && rows.size() <= 5)) {
      choose_variant_of(*result->rows[*clicked].job, bench.scene.setup);
    }
    for (const SweepRow& row : result->rows) {
      if (!row.skipped.empty()) remark("Skipped: " + row.skipped);
      if (!row.difference.empty()) remark(row.job->name() + ": " + row.difference);
    }
    if (const SweepResult* estimates = bench.session.variant_sweep().estimated())
      draw_roofline(*result, *estimates);
  }
};

}  // namespace

std::unique_ptr<SidePanel> make_variants_panel() {
  return std::make_unique<VariantsPanel>();
}

}  // namespace wg
