// The strip under the picture that says what its colours mean.
#include <algorithm>

#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "display/canvas_state.hpp"
#include "drawing/palette.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

std::string sampled_note(const LaunchTotals& totals, int pass) {
  if (totals.scale(pass) == 1) return {};
  return " (sampled: " + grouped(totals.passes[pass].blocks) + " blocks)";
}

void draw_grid_legend(const Workbench& bench) {
  const Viewport& viewport = bench.viewport;
  const OverlayMap* map = bench.results().overlay.get();
  legend_title("Grid");
  const bool too_small = map != nullptr && std::min(map->block_width, map->block_height) *
                                                   viewport.zoom * viewport.density <
                                               least_outlined_block * viewport.line_pixels();
  legend_phrase(viewport.shows_values() ? "Each pixel shows its threadIdx above its value."
                : viewport.shows_threads()
                    ? "Blocks, warps and threads. Zoom in to see their indices."
                : viewport.shows_warps() ? "Blocks (thick lines) and warps (thin)."
                : too_small              ? "Zoom in to see the blocks."
                                         : "Blocks. Zoom in to see their warps.");
  if (const Job& job = *bench.results().job(); span_of(job) == job.layout.size) return;
  legend_phrase("Idle:");
  swatch(palette::idle[0], "right");
  swatch(palette::idle[1], "bottom");
  swatch(palette::idle[2], "corner");
}

std::string_view line_at(const Program& program, Place place) {
  const std::vector<std::string_view> lines = lines_of(program.files.at(place.file).text);
  return place.line > 0 && place.line <= std::ssize(lines) ? trimmed(lines[place.line - 1]) : "";
}

void draw_divergence_legend(Workbench& bench) {
  legend_title("Lanes that take the branch");
  const LaunchTotals* totals = bench.results().totals.get();
  const int pass = bench.pass();
  if (totals == nullptr) return;
  const Counts& counts = totals->passes[pass];
  const std::optional<Site> chosen = chosen_branch(counts, bench.scene.view.branch);
  if (!chosen) return legend_phrase("All lanes of this kernel take the same branches.");
  const Program& program = totals->job->plan.program(pass);
  const std::vector<Site> sites = branch_sites(counts);
  for (int i = 0; i < std::ssize(sites); ++i) {
    if (next_button("branch:" + std::to_string(i + 1), "line " + line_text(program, sites[i].place),
                    line_at(program, sites[i].place), sites[i] == *chosen)) {
      bench.scene.view.branch = i + 1;
    }
  }
  swatch(palette::taking[0], "none");
  swatch(palette::taking[1], "some");
  swatch(palette::taking[2], "all");
  const SiteCounts& at_site = counts.sites.at(*chosen);
  if (bench.hides(Topic::Counts)) return;
  legend_phrase(percent(counts.share_of_warps(at_site.warps_taking)) + " of warps take it, " +
                    percent(counts.share_of_warps(at_site.warps_divergent)) + " diverge" +
                    sampled_note(*totals, pass),
                colours().text);
}

void draw_memory_legend(const Workbench& bench) {
  legend_title("Sectors per request");
  for (int i = 0; i < std::ssize(palette::ramp); ++i)
    swatch(palette::ramp.at(i), i == 0 ? "coalesced" : std::to_string(1 << i) + "x");
  const LaunchTotals* totals = bench.results().totals.get();
  if (totals == nullptr || bench.hides(Topic::Counts)) return;
  const Counts& counts = totals->passes[bench.pass()];
  SiteCounts global = counts.total(Action::GlobalLoad);
  global += counts.total(Action::GlobalStore);
  legend_phrase(fixed(global.per_request(global.cost), 1) + " on average; the ideal is " +
                    fixed(global.per_request(global.least), 1) +
                    sampled_note(*totals, bench.pass()),
                colours().text);
}

void draw_sm_legend(const Workbench& bench) {
  legend_title("SM");
  const SmMap* map = bench.results().sm_map.get();
  if (map == nullptr) return legend_phrase(bench.mode.paused ? "Paused." : "Measuring…");
  if (!map->failure.empty()) return legend_phrase(map->failure);
  for (int i = 0; i < std::ssize(palette::sms); ++i) swatch(palette::sms.at(i), std::to_string(i));
  legend_phrase("and so on, repeating, over " + std::to_string(map->sms) +
                " SMs. Measured in a separate launch.");
  if (bench.playback.share < 1 && !map->coarse_clock.empty())
    legend_phrase(map->coarse_clock, colours().warning);
}

void draw_difference_legend(const Workbench& bench) {
  legend_title(bench.scene.a ? "|A − B|" : "|Before − after|");
  const std::optional<int> largest = bench.display.largest_difference;
  if (!bench.results().before) return legend_phrase("There is nothing to compare with yet.");
  if (!largest) return legend_phrase("The two pictures differ in size.", colours().warning);
  legend_phrase(*largest == 0 ? "The pictures are identical: the largest difference is 0."
                              : "The largest difference is " + std::to_string(*largest) +
                                    " of 255, shown at full brightness.",
                colours().text);
}

}  // namespace

void legend_title(std::string_view words, ImU32 colour) {
  ImGui::AlignTextToFramePadding();
  text(words, Font::Strong, colour);
}

void legend_phrase(const std::string& words, ImU32 colour) {
  flow(text_size(words, Font::Body).x);
  ImGui::AlignTextToFramePadding();
  paragraph(words, Font::Body, colour != 0 ? colour : colours().dim);
}

bool has_legend(const Workbench& bench) {
  const View& view = bench.scene.view;
  return bench.results().shown && (view.grid || view.array || view.overlay != Overlay::None ||
                                   view.compare == Compare::Difference || has_result_legend(bench));
}

void draw_legend(Workbench& bench) {
  const View& view = bench.scene.view;
  if (view.array) draw_array_strip(bench);
  draw_result_legend(bench);
  if (view.compare == Compare::Difference) draw_difference_legend(bench);
  if (view.grid) draw_grid_legend(bench);
  if (view.overlay == Overlay::Divergence) draw_divergence_legend(bench);
  if (view.overlay == Overlay::Memory) draw_memory_legend(bench);
  if (view.overlay == Overlay::Sms) draw_sm_legend(bench);
  const OverlayMap* map = bench.results().overlay.get();
  if (!bench.results().trace_failure.empty() && (view.grid || view.overlay != Overlay::None)) {
    legend_phrase("The emulator cannot trace this kernel.", colours().warning);
  }
  if (map == nullptr) return;
  draw_pass_choice(bench);
  const int stride = map->lattice.stride;
  if (stride > 1)
    legend_phrase("The colours are sampled from 1 pixel in " + std::to_string(stride * stride) +
                  ".");
  // Drawn over the strip's edge, so that its coming and going moves nothing.
  if (map->progress < 1) {
    const ImVec2 corner = ImGui::GetWindowPos();
    fill({corner.x, corner.y,
          corner.x + static_cast<float>(map->progress) * ImGui::GetWindowWidth(), corner.y + px(3)},
         colours().accent);
  }
}

}  // namespace wg
