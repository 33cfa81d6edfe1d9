#include "core/text.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

void draw_headline(const char* name, const Summary& time, ImU32 colour, const std::string& help) {
  const Box row = reserve(px(26));
  tooltip(help + ". This is the median of " + std::to_string(time.samples) +
          " runs. The middle half of them lie within about the ± figure");
  draw_text(row.at(0, 0.5), name, Font::Strong, colour, {0, 0.5F});
  const float figure_right = row.right - px(84);
  draw_text({figure_right, row.middle().y}, time.samples > 0 ? duration_text(time.median_ms) : "…",
            Font::Large, colour, {1, 0.5F});
  if (time.samples > 1) {
    draw_text(row.at(1, 0.6), "± " + duration_text(time.spread_ms / 2), Font::Small, colours().dim,
              {1, 0.5F});
  }
}

void draw_rates(const Job& job, const Times& times) {
  const double time_ms = times.kernel.median_ms;
  if (times.kernel.samples == 0) return;
  const double gb_s = job.gb_s(time_ms);
  const double ns = job.ns_a_pixel(time_ms);
  fact("Per pixel", fixed(ns, ns < 0.1 ? 4 : 2) + " ns");
  fact("Traffic",
       rounded(gb_s) + " GB/s" +
           (times.copy_gb_s > 0 ? ", " + percent(gb_s / times.copy_gb_s, 0) + " of copy" : ""),
       "The bytes of the input and the output, divided by the time" +
           (times.copy_gb_s > 0
                ? ". A plain copy on this card reaches " + rounded(times.copy_gb_s) +
                      " GB/s. A picture that fits in the L2 cache can be faster still"
                : ""));
}

/// `gpu` may be recorded, or null; `live` holds the CPU's times.
void draw_bars(const Times* gpu, const Times& live, bool has_cpu_loop) {
  const bool recorded = gpu != &live;
  const ImU32 gpu_colour = recorded ? colours().estimate : colours().accent;
  std::vector<Bar> rows;
  const auto add = [&](const std::string& name, double time_ms, ImU32 colour,
                       const std::string& help) {
    rows.push_back({name, time_ms,
                    time_ms > 0     ? duration_text(time_ms)
                    : live.complete ? "none"
                                    : "…",
                    colour, help});
  };
  const Transfers moved = gpu != nullptr ? gpu->transfers.value_or(Transfers{}) : Transfers{};
  if (gpu != nullptr) {
    const ImU32 copy_colour = faded(gpu_colour, 0.55F);
    add("upload", moved.upload_pageable_ms, copy_colour,
        "The input, from ordinary memory; " + gpu->where);
    add("  pinned", moved.upload_pinned_ms, copy_colour,
        "The input, from pinned memory; " + gpu->where);
    add("kernel", gpu->kernel.median_ms, gpu_colour, gpu->where);
    add("download", moved.download_pageable_ms, copy_colour,
        "The output, to ordinary memory; " + gpu->where);
    add("  pinned ", moved.download_pinned_ms, copy_colour,
        "The output, to pinned memory; " + gpu->where);
  }
  if (!has_cpu_loop) return void(bars(rows));
  const std::string help = "The filter's own vectorised loop, live on " + cpu_name();
  add("CPU, 1 thread", live.cpu_one.median_ms, colours().dim, help);
  if (live.cpu_threads > 1)
    add("CPU, " + threads_text(live.cpu_threads), live.cpu_all.median_ms, colours().dim, help);
  bars(rows);
  if (gpu == nullptr) return;
  const auto speed_up = [&](double gpu_ms) {
    return live.cpu_best().samples > 0 && gpu->transfers
               ? rounded(live.cpu_best().median_ms / gpu_ms) + "x"
               : "…";
  };
  const double kernel_ms = gpu->kernel.median_ms;
  const std::string against =
      "The CPU's best time divided by the GPU's. Below 1x, the CPU is faster";
  fact(recorded ? "Speedup, recorded kernel" : "Speedup, kernel alone", speed_up(kernel_ms),
       against);
  fact("with the copies", speed_up(kernel_ms + moved.pageable_ms()), against);
  fact("with pinned copies", speed_up(kernel_ms + moved.pinned_ms()), against);
}

void draw_frame_times(const Workbench& bench) {
  const DisplayFacts& display = bench.display;
  fact("Frame", duration_text(display.frame_ms),
       "Building and drawing one frame of this window, apart from the filter" +
           (display.frames_a_second > 0
                ? ". At your last drag: " + fixed(display.frames_a_second, 0) + " frames per second"
                : ""));
  fact("Change to screen",
       display.change_ms > 0 ? duration_text(display.change_ms) : "no change yet",
       "From a changed setting to the finished canvas: planning, the filter, the route and the "
       "drawing. The median of your latest changes");
}

void draw_live_time(const Workbench& bench, const Times& times) {
  const Results& results = bench.results();
  const bool on_gpu = times.engine == EngineKind::Gpu;
  draw_headline(
      on_gpu ? "Kernel" : "CPU loop", times.kernel, colours().text,
      on_gpu ? "Timed between two CUDA events"
             : "The filter as a plain CPU loop, which is the same for every variant and block");
  remark(std::string(bench.mode.paused ? "Paused. Measured" : "Measured") + " on " + times.where);
  tooltip("The " + std::string(engine_name(times.engine)) +
          " engine made this picture, and it reaches the screen by the route “" +
          route_name(*results.shown) + "”. " +
          (on_gpu ? bench.display.why_no_interop : results.why_no_gpu));
  if (times.clock.is_low()) {
    paragraph(times.clock.warning(), Font::Small, colours().warning);
    tooltip("The GPU is saving power or is hot, so these times are longer than the card's best");
  }
}

std::string estimate_figure(const Results& results) {
  const Estimate* estimate = current_estimate(results);
  if (estimate != nullptr) return estimate_text(row_to_tune_by(results)->estimate->time_ms);
  return results.estimate && results.estimate->job == results.wanted ? "none" : "…";
}

void draw_estimate_row(const Results& results, const char* name, bool is_headline) {
  const Box row = reserve(px(is_headline ? 26 : 14));
  tooltip("Not measured, but " + estimated_label(*results.card));
  draw_text(row.at(0, 0.5), name, is_headline ? Font::Strong : Font::Body, colours().estimate,
            {0, 0.5F});
  draw_text(row.at(1, 0.5), estimate_figure(results), is_headline ? Font::Large : Font::Mono,
            colours().estimate, {1, 0.5F});
}

/// With no GPU: the recording where there is one, or else the estimate.
void draw_stand_in(Workbench& bench, bool brief) {
  const Results& results = bench.results();
  if (const Times* recorded = fitting_recording(results)) {
    draw_headline("Kernel", recorded->kernel, colours().estimate,
                  "Not measured here, but " + recorded->where);
    paragraph("Not measured here: " + recorded->where, Font::Small, colours().estimate);
  } else {
    draw_estimate_row(results, "Kernel", true);
    draw_estimate_label(*results.card);
    draw_sizes(results);
  }
  draw_reason(bench, Font::Body);
  if (const Estimate* estimate = current_estimate(results); estimate != nullptr) {
    for (const std::string& caveat : estimate->caveats) remark(caveat);
  }
  if (!brief) draw_card_choice(bench);
  ImGui::Separator();
}

void draw_untimed(const Workbench& bench) {
  const Results& results = bench.results();
  if (!results.shown) return remark(results.has_picture ? "Nothing has run." : "Starting…");
  remark(results.why_no_gpu.empty() || results.job()->trial.fault
             ? "The emulator made this picture, so there is no measured time."
         : bench.session.machine()->card()
             ? "The GPU cannot run this kernel, so the picture comes from the emulator."
             : "No GPU was found, so the picture comes from the emulator.");
  if (results.job()->trial.fault)
    return remark("The kernel has a fault, so it is not run on the GPU.");
  tooltip(results.why_no_gpu);
}

}  // namespace

void draw_timing(Workbench& bench, bool brief) {
  const Results& results = bench.results();
  const Job* job = results.wanted.get();
  const bool has_estimate = job != nullptr && job->why_no_time().empty();
  if (bench.hides_times() && (has_estimate || results.times))
    return paragraph("The timing is hidden until the answer is revealed.", Font::Body,
                     colours().dim);
  if (has_estimate && !results.card_is_at_hand) draw_stand_in(bench, brief);
  if (!results.shown || !results.times) return draw_untimed(bench);

  const Times& times = *results.times;
  draw_live_time(bench, times);
  if (has_estimate && results.card_is_at_hand) {
    draw_estimate_row(results, "Estimate", false);
    draw_sizes(results);
    draw_reason(bench, Font::Body);
  }
  if (brief) return;
  sparkline("recent-times", times.recent_ms, Stopwatch::kept_samples, px(30));
  tooltip("The times of the latest runs. The line below them is zero");
  draw_rates(*results.job(), times);
  ImGui::Separator();
  draw_bars(times.engine == EngineKind::Gpu ? &times : fitting_recording(results), times,
            results.job()->has_cpu_loop());
  ImGui::Separator();
  draw_frame_times(bench);
}

}  // namespace wg
