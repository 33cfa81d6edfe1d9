// How a result that is no picture was drawn, and what is wrong with it.
#include "core/text.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

const Drawn* drawn_of(const Workbench& bench) {
  const std::optional<Shown>& shown = bench.results().shown;
  if (!shown) return nullptr;
  const Drawn& drawn = shown->rendered.drawn;
  const bool is_chart = drawn.drawing == Drawing::HeatMap || drawn.drawing == Drawing::Plot;
  return is_chart || drawn.not_finite > 0 ? &drawn : nullptr;
}

/// A mistake always has its legend, which may say that it is hidden.
const Checked* faults_of(const Workbench& bench) {
  const Results& results = bench.results();
  const Checked* checked = results.job_error ? nullptr : results.check.get();
  return checked != nullptr &&
                 (!checked->faults.empty() || checked->job->origin.kind == Origin::Kind::Mistake)
             ? checked
             : nullptr;
}

void draw_scale(const Shown& shown, const Drawn& drawn) {
  const Buffer& result = shown.job->plan.result_buffer();
  legend_title(result.name + (result.rows > 0 ? "[" + std::to_string(result.rows) + "]" : "") +
               "[" + std::to_string(result.columns) + "]");
  if (drawn.drawing == Drawing::HeatMap) {
    heat_scale(significant(drawn.least, 3), significant(drawn.greatest, 3));
  } else if (result.count() == 1 && shown.rendered.elements) {
    legend_phrase("= " + significant(values_at(result, *shown.rendered.elements, 0).front(), 8),
                  colours().text);
  } else if (drawn.drawing == Drawing::Plot) {
    legend_phrase("The index runs from left to right, and the height is the value.");
  }
  if (drawn.not_finite > 0)
    swatch(palette::not_finite, grouped(drawn.not_finite) + " NaN or infinite");
}

void draw_faults(Workbench& bench, const Checked& checked) {
  if (checked.faults.empty()) {
    legend_title("Pixels");
    return legend_phrase("No pixel is wrong, because this size and block hide the mistake.");
  }
  const std::size_t count = checked.faults.size();
  legend_title(std::to_string(count) + (count == 1 ? " fault" : " faults"), colours().fault);
  if (!bench.shows(Panel::Mistakes)) {
    const Finding& first = checked.faults.front();
    if (next_button("show-faults", kind_name(first.kind) + ", line " + std::to_string(first.line),
                    first.message + "  (E)")) {
      // In the Explore layout the findings would take the place of the source.
      if (bench.shows(Panel::Source) && !bench.lecture) bench.choose_layout(WindowLayout::Debug);
      bench.show_panel(Panel::Mistakes);
    }
  }
  for (std::size_t i = 0; i < checked.damage.size(); ++i) {
    if (checked.damage.at(i) == 0) continue;
    swatch(damage_kinds.at(i).colour,
           grouped(checked.damage.at(i)) + " " + damage_kinds.at(i).name);
  }
  const Shown& shown = *bench.results().shown;
  if (shown.painted && shown.rendered.engine != EngineKind::Emulator) {
    legend_phrase("The emulator made this picture.");
  }
}

}  // namespace

bool has_result_legend(const Workbench& bench) {
  return drawn_of(bench) != nullptr || faults_of(bench) != nullptr;
}

void draw_result_legend(Workbench& bench) {
  if (const Checked* checked = faults_of(bench))
    bench.hides(Topic::Faults) ? remark(hidden_note) : draw_faults(bench, *checked);
  if (const Drawn* drawn = drawn_of(bench)) draw_scale(*bench.results().shown, *drawn);
}

}  // namespace wg
