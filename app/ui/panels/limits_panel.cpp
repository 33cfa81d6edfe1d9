// How long each limit alone would take, and the lines behind it.
#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "measure/headroom.hpp"
#include "measure/recording.hpp"
#include "planning/expression.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

/// The ids of the overlays and panels that show more of a limit.
std::vector<std::string> views_behind(Limit limit) {
  switch (limit) {
    case Limit::Launch:
      return {};
    case Limit::BlockStarts:
      return {"grid", "sweep"};
    case Limit::Issue:
    case Limit::Doubles:
    case Limit::Special:
      return {"divergence", "source"};
    case Limit::Latency:
      return {"grid", "occupancy"};
    default:
      return {"memory", "source"};
  }
}

void draw_estimate_and_time(const Results& results, const Estimate& estimate) {
  const auto time_row = [](const std::string& name, const std::string& figure, ImU32 colour) {
    const Box row = reserve(px(16));
    draw_text(row.at(0, 0.5), name, Font::Body, colour, {0, 0.5F});
    draw_text(row.at(1, 0.5), figure, Font::Mono, colour, {1, 0.5F});
  };
  time_row("Estimate", estimate_text(estimate.time_ms), colours().estimate);
  draw_estimate_label(*results.card);
  draw_sizes(results);
  if (const auto measured_ms = measured_on_gpu_ms(results)) {
    time_row(
        results.large_estimate ? "Measured at " + to_text(results.job()->problem.size) : "Measured",
        duration_text(*measured_ms), colours().text);
  } else if (const Times* recorded = fitting_recording(results)) {
    time_row("Recorded", duration_text(recorded->kernel.median_ms), colours().estimate);
    tooltip("Not measured here: " + recorded->where);
  }
}

/// How far the kernel is from the best that the card can do.
void draw_headroom(const Results& results, const SweepRow& row) {
  const Times* recorded = fitting_recording(results);
  const std::optional<double> timed_ms =
      recorded != nullptr ? recorded->kernel.median_ms : measured_on_gpu_ms(results);
  const bool is_timed = timed_ms && row.job.get() == results.job();
  const double time_ms = is_timed ? *timed_ms : row.estimate->time_ms;
  const CardLimit limit = card_limit_of(*row.job, *row.estimate, *results.card);
  const double share = std::min(limit.time_ms() / time_ms, 1.0);
  heading("At " + percent(share, 0) + " of the card's limit");
  const Box track = reserve(px(6));
  fill(track, colours().raised, px(3));
  fill({track.left, track.top, track.at(share, 0).x, track.bottom}, colours().accent, px(3));
  paragraph(headroom_advice(limit, time_ms));
}

void draw_lines_behind(Workbench& bench, const Job& job, const LimitTime& limit) {
  constexpr double least_share = 0.03;
  for (const auto& [pass, place, share] : limit.lines) {
    const SourceFile& file = job.plan.program(pass).files.at(place.file);
    const std::vector<std::string_view> lines = lines_of(file.text);
    if (share < least_share || place.line > std::ssize(lines)) continue;
    const float room =
        ImGui::GetContentRegionAvail().x - px(40) - text_size("0000", Font::Source).x;
    const std::string code(trimmed(lines[place.line - 1].substr(0, 300)));
    const Box row = code_line(fitted(code, Font::Source, room), place.line, px(40),
                              faded(colours().estimate, static_cast<float>(0.06 + 0.2 * share)));
    finish_control(
        "limit-line:" + line_text(job.plan.program(pass), place),
        percent(share, 0) + " of this limit, in " + file.name + ". Click to go to this line");
    draw_text({row.left + px(36), row.top}, percent(share, 0), Font::Mono, colours().text, {1, 0});
    if (!row.hovered() || !ImGui::IsMouseClicked(0)) continue;
    if (job.plan.passes() > 1) bench.scene.view.pass = pass + 1;
    bench.show_panel(Panel::Source).go_to_line(bench, place);
  }
}

class LimitsPanel final : public SidePanel {
 public:
  bool needs_a_job() const override { return false; }
  void ask(RequestedResults& requested) const override { requested.wants_estimate = true; }
  void start_scene() override { chosen_.reset(); }

  void draw(Workbench& bench) override {
    const Results& results = bench.results();
    panel_title("Limits");
    if (!results.card_is_at_hand) draw_card_choice(bench);
    if (bench.hides_times())
      return paragraph("Hidden until the answer is revealed.", Font::Body, colours().dim);
    const SweepRow* row = row_to_tune_by(results);
    if (row == nullptr) return remark(results.wanted ? "Estimating…" : "There is no kernel yet.");
    if (!row->estimate) return paragraph(reason_text(results), Font::Body, colours().dim);
    // Until the next is in, the one before stays, faded.
    const bool is_stale = current_estimate(results) == nullptr;
    const Estimate& estimate = *row->estimate;
    if (is_stale) {
      fact("Estimate", "…");
      draw_estimate_label(*results.card);
    } else {
      draw_estimate_and_time(results, estimate);
    }
    draw_reason(bench, Font::Strong);
    for (const std::string& caveat : estimate.caveats)
      paragraph(caveat, Font::Small, colours().warning);
    draw_headroom(results, *row);
    const Limit limit = chosen_.value_or(estimate.bound);
    draw_limit_bars(estimate, limit, is_stale);
    draw_chosen(bench, *row->job, estimate, limit);
  }

 private:
  void draw_limit_bars(const Estimate& estimate, Limit shown, bool is_stale) {
    heading("The time that each part would take alone");
    std::vector<Bar> rows;
    for (const LimitName& name : limit_names) {
      const double time_ms = estimate.limits[name.limit].time_ms;
      const ImU32 colour = faded(colours().estimate, name.limit == shown ? 1 : 0.4F);
      rows.push_back({name.title, time_ms, time_ms > 0 ? estimate_text(time_ms) : "none",
                      is_stale ? colours().hovered : colour,
                      std::string(name.help) + ". Click to see the lines behind it"});
    }
    if (const auto clicked = bars(rows, ImGui::GetContentRegionAvail().y > px(480))) {
      const Limit limit = limit_names.at(*clicked).limit;
      chosen_ = limit == estimate.bound ? std::nullopt : std::optional(limit);
    }
  }

  static void draw_chosen(Workbench& bench, const Job& job, const Estimate& estimate, Limit limit) {
    heading(name_of(limit).title);
    for (const std::string& id : views_behind(limit)) {
      const Shortcut& view = bench.shortcut(id);
      if (next_button("limit-" + id, view.label, view.tooltip(), view.is_on(bench)))
        view.run(bench);
    }
    remark(std::string(name_of(limit).help) + ".");
    draw_lines_behind(bench, job, estimate.limits[limit]);
    if (estimate.passes.size() == 1) return;
    heading("By launch");
    for (const PassEstimate& pass : estimate.passes)
      fact(pass.kernel + ": " + name_of(pass.bound).title, estimate_text(pass.time_ms),
           pass.reason);
  }

  std::optional<Limit> chosen_;  ///< or else it follows the tightest
};

}  // namespace

std::unique_ptr<SidePanel> make_limits_panel() {
  return std::make_unique<LimitsPanel>();
}

}  // namespace wg
