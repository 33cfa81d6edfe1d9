#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "scene/values.hpp"
#include "ui/editor/code_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/sweep_view.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

constexpr ImU32 a_colour = opaque(170, 176, 188);
constexpr ImU32 b_colour = palette::sky;

/// Its variant and block, and whatever else sets it apart from `other`.
std::string describe(const Job& job, const Job& other) {
  std::string words = job.family() == other.family() ? "" : job.family() + " ";
  words += job.name() + " " + to_text(job.plan.launches.front().block);
  for (const Binding& binding : job.plan.bindings) {
    const auto theirs = std::ranges::find(other.plan.bindings, binding.key, &Binding::key);
    if (job.setup.has_kernel() && theirs != other.plan.bindings.end() && binding.number &&
        theirs->number != binding.number)
      words += ", " + binding.name + " " + to_text(*binding.number);
  }
  for (const auto& [name, value] : job.problem.params.values) {
    const auto theirs = other.problem.params.values.find(name);
    if (theirs != other.problem.params.values.end() && theirs->second != value)
      words += ", " + name + " " + value_text(value);
  }
  if (job.picture->request() != other.picture->request())
    words += ", " + job.picture->name() + " " + to_text(job.problem.size);
  return words;
}

/// `place` tells the verdicts of the GPU and of the CPU apart.
void draw_times(const Workbench& bench, const SweepResult& result, const std::string& place) {
  std::vector<Bar> rows;
  for (const SweepRow& row : result.rows) {
    const char* name = rows.empty() ? "A" : "B";
    if (!row.skipped.empty())
      return paragraph(name + (" has no time. " + row.skipped), Font::Body, colours().dim);
    rows.push_back({name, row.time.median_ms, row.time.samples > 0 ? time_text(row) : "…",
                    rows.empty() ? a_colour : b_colour,
                    row.estimate ? row.estimate->reason
                                 : "The median of " + std::to_string(row.time.samples) +
                                       " interleaved samples"});
  }
  const std::string unchecked = why_pair_is_unchecked(result.rows.front(), result.rows.back());
  paragraph(place + (result.verdict       ? result.verdict->text()
                     : !unchecked.empty() ? "No verdict: " + unchecked
                                          : "no verdict yet"),
            Font::Strong, origin_colour(result, colours().text));
  tooltip(result.estimated_for ? "This is the ratio of two estimates. If they are less than 15% "
                                 "apart, they are too close to call"
                               : "A and B were timed in turns. This is the median ratio, with its "
                                 "99.9% confidence interval. Up to 3% counts as no difference");
  if (const std::string& difference = result.rows.back().difference; !difference.empty())
    paragraph("B does not compute what A does. " + difference, Font::Body, colours().warning);
  bars(rows);
  draw_provenance(bench, result);
}

void draw_counters(const LaunchTotals* a, const LaunchTotals* b) {
  const auto row = [&](const std::string& name,
                       const std::function<std::string(const LaunchTotals&)>& cell, Font font,
                       ImU32 colour) {
    const Box box = reserve(px(13));
    draw_text(box.min(), name, Font::Small, colours().dim);
    draw_text(box.at(0.7, 0), a != nullptr ? cell(*a) : "…", font, colour, {1, 0});
    draw_text(box.at(1, 0), b != nullptr ? cell(*b) : "…", font, colour, {1, 0});
  };
  const auto total = [&](const char* name, Action action, std::int64_t SiteCounts::* member) {
    const auto is_zero = [&](const LaunchTotals* totals) {
      return totals == nullptr || totals->total(action, member) == 0;
    };
    if (is_zero(a) && is_zero(b)) return;
    row(
        name,
        [&](const LaunchTotals& totals) {
          return grouped(std::llround(totals.total(action, member)));
        },
        Font::Mono, colours().text);
  };
  row(
      "",
      [&](const LaunchTotals& totals) {
        return std::string(&totals == a ? "A" : "B") + (totals.sampled() ? " (sampled)" : "");
      },
      Font::Small, colours().dim);
  total("Global load requests", Action::GlobalLoad, &SiteCounts::requests);
  total("Global load sectors", Action::GlobalLoad, &SiteCounts::cost);
  total("Global store sectors", Action::GlobalStore, &SiteCounts::cost);
  total("Global atomics", Action::GlobalAtomic, &SiteCounts::lanes);
  total("Shared load wavefronts", Action::SharedLoad, &SiteCounts::cost);
  row(
      "Warps taking the last branch",
      [](const LaunchTotals& totals) {
        const Counts& counts = totals.passes.back();
        const std::optional<Site> site = chosen_branch(counts, 0);
        return site ? percent(counts.share_of_warps(counts.sites.at(*site).warps_taking)) : "none";
      },
      Font::Mono, colours().text);
}

/// A built-in kernel's whole file, and of a user's only the kernel: it may be a long program.
struct Excerpt {
  explicit Excerpt(const Job& job) {
    constexpr int most_lines = 400;
    const Signature& kernel = job.plan.signature(0);
    const SourceFile& source = job.plan.program(0).files.at(kernel.start.file);
    const std::vector<std::string_view> all = lines_of(source.text);
    file = source.name;
    const bool is_whole = job.origin.variant != nullptr;
    skipped = is_whole ? 0 : std::max(kernel.start.line - 1, 0);
    const int end = std::min({is_whole ? most_lines : kernel.last_line, skipped + most_lines,
                              static_cast<int>(all.size())});
    for (int i = skipped; i < end && !(is_whole && is_directive(all[i])); ++i)
      lines.emplace_back(all[i]);
  }
  std::string file;
  int skipped = 0;
  std::vector<std::string> lines;
};

void draw_sources(const Job& a, const Job& b) {
  const Excerpt from(a);
  const Excerpt to(b);
  heading(from.file == to.file ? "Both run " + to.file : "A is " + from.file + ", B is " + to.file);
  begin_code("sources", px(160));
  for (const DiffLine& each : diff_lines(from.lines, to.lines)) {
    const ImU32 colour = each.side == Side::A ? a_colour : b_colour;
    const Box row = code_line(each.text, each.number + (each.side == Side::A ? from : to).skipped,
                              px(8), each.side == Side::Both ? 0 : faded(colour, 0.16F));
    if (each.side == Side::Both || each.text.empty()) continue;
    draw_text({row.left + px(2), row.top}, each.side == Side::A ? "A" : "B", Font::Source,
              colours().text);
  }
  ImGui::EndChild();
}

class ComparePanel final : public SidePanel {
 public:
  float width() const override { return code_panel_width; }
  void ask(RequestedResults& requested) const override {
    requested.wants_counts = true;
    requested.wants_counts_of_a = true;
  }

  void draw(Workbench& bench) override {
    const Results& results = bench.results();
    panel_title("Compare");
    shortcut_button(bench, "pin-a");
    if (!bench.scene.a)
      return paragraph(
          "Pin these settings as A, and then change anything. The changed settings are B.");
    if (next_button("swap", "Swap", "Exchange A and B"))
      std::swap(*bench.scene.a, bench.scene.setup);
    if (next_button("unpin-a", "Unpin", "Forget A")) bench.scene.a.reset();
    shortcut_button(bench, "wipe");
    shortcut_button(bench, "difference");
    SweepSlot& pair = bench.session.comparison();
    draw_sweep_progress(bench, pair, "duel");
    if (!results.wanted_a || !results.wanted) return;
    const Job& a = *results.wanted_a;
    const Job& b = *results.wanted;
    ImGui::Dummy({0, 0});
    swatch(a_colour, fitted("A: " + describe(a, b), Font::Body, ImGui::GetWindowWidth() - px(70)));
    swatch(b_colour, fitted("B: " + describe(b, a), Font::Body, ImGui::GetWindowWidth() - px(70)));
    if (bench.hides_times()) {
      paragraph("The times are hidden until the answer is revealed.", Font::Body, colours().dim);
    } else if (const SweepResult* best = pair.best()) {
      const bool has_cpu_too = pair.measured() != nullptr && pair.measured() != best;
      draw_times(bench, *best, has_cpu_too ? "GPU: " : "");
      if (has_cpu_too) draw_times(bench, *pair.measured(), "CPU: ");
    }
    ImGui::Separator();
    bench.hides(Topic::Counts) ? remark(hidden_note)
                               : draw_counters(results.totals_a.get(), results.totals.get());
    draw_sources(a, b);
  }
};

}  // namespace

std::unique_ptr<SidePanel> make_compare_panel() {
  return std::make_unique<ComparePanel>();
}

}  // namespace wg
