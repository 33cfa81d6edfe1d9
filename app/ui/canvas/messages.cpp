// Cards over the picture: errors, refusals, questions, printf, progress and notices.
#include "compile/source_file.hpp"
#include "core/text.hpp"
#include "ui/canvas/canvas.hpp"
#include "ui/panels/program/program.hpp"

namespace wg {
namespace {

constexpr double worth_saying_ms = 300;

/// Rules off each message from the one before.
void begin_message() {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY())
    ImGui::Separator();
}

std::string refusal_of(const JobPtr& job) {
  return job ? job->why_not_shown() : "";
}

void draw_refusal(const std::string& title, const std::string& refusal) {
  if (refusal.empty()) return;
  begin_message();
  text(title, Font::Strong, colours().warning);
  paragraph(refusal + " The last good picture stays.");
}

void draw_kernel_error(const std::string& title, const KernelError* error, bool has_picture) {
  constexpr std::size_t most_shown = 3;
  if (error == nullptr) return;
  begin_message();
  text(title, Font::Strong, colours().warning);
  const std::vector<Diagnostic>& all = error->diagnostics;
  for (std::size_t i = 0; i < std::min(all.size(), most_shown); ++i)
    paragraph(to_text(all[i]).substr(0, 600));
  remark((all.size() > most_shown ? "And " + std::to_string(all.size() - most_shown) + " more. "
                                  : "") +
         (has_picture ? "The last good picture stays." : ""));
}

void draw_slow_launch(Workbench& bench, const Job& job) {
  text("This launch would take about " + duration_text(job.trial.expected_ms), Font::Strong,
       colours().warning);
  paragraph(
      "The screen may freeze while it runs, and the system may then stop this program from using "
      "the GPU. A smaller picture or a larger block is quicker.");
  if (button("allow-slow", "Run it", "Run this launch, and later ones that are not much slower",
             true))
    bench.session.allow_slow();
  const Job* shown = bench.results().job();
  if (shown != nullptr &&
      next_button("refuse-slow", "Go back", "Return to the settings of the picture on show")) {
    const std::optional<std::string> typed = bench.scene.setup.kernel.text;
    const bool same_file = shown->setup.kernel.path == bench.scene.setup.kernel.path;
    bench.scene.setup = shown->setup;
    if (same_file) bench.scene.setup.kernel.text = typed;
  }
}

void draw_held_back(Workbench& bench, const Frame& frame) {
  begin_message();
  if (frame.outcome == Frame::Outcome::TooSlow) return draw_slow_launch(bench, *frame.job);
  paragraph(frame.failure, Font::Body, colours().warning);
  if (frame.outcome == Frame::Outcome::Failed) {
    if (button("retry", "Try again", "Run it once more")) bench.session.retry();
  } else if (frame.job->trial.is_unsupported() &&
             button("allow-unchecked", "Run it on the GPU, unchecked",
                    "The emulator cannot try it first, and there will be no overlays or counters",
                    true)) {
    bench.session.allow_unchecked();
  }
}

bool is_worth_showing(const std::optional<Forecast>& forecast) {
  return forecast && forecast->seconds_spent > 1;
}

void draw_forecast(Workbench& bench, const std::string& what, const Forecast& forecast) {
  begin_message();
  text(what + ": " + forecast.text());
  progress_bar(static_cast<float>(forecast.share));
  if (button("stop-work", "Stop", "Give this up")) bench.session.stop_work();
}

const Rendered* printing_run(const Results& results) {
  if (results.program.latest) return nullptr;  // the Output panel has it
  if (results.held_back && !results.held_back->rendered.printed.empty())
    return &results.held_back->rendered;
  return results.shown && !results.shown->rendered.printed.empty() ? &results.shown->rendered
                                                                   : nullptr;
}

void draw_printed(const Rendered& run) {
  constexpr std::size_t lines_shown = 7;
  begin_message();
  const std::vector<std::string_view> lines = lines_of(run.printed);
  text(
      "printf: " + grouped(std::ssize(lines)) + (lines.size() == 1 ? " line" : " lines") +
          (run.printed_too_much ? ", cut off at " + std::to_string(max_printed_bytes >> 10) + " KiB"
                                : ""),
      Font::Strong);
  const UsingFont code(Font::Mono);
  const auto rows = static_cast<float>(std::min(lines.size(), lines_shown));
  ImGui::BeginChild("printed", {0, rows * ImGui::GetTextLineHeightWithSpacing() + px(8)}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(lines.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      text(lines[i].substr(0, 400), Font::Mono);
  }
  ImGui::EndChild();
}

void draw_notices(Notices& notices) {
  for (std::size_t i = 0; i < notices.shown().size(); ++i) {
    const Notice& notice = notices.shown()[i];
    begin_message();
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(24);
    paragraph(notice.text, Font::Body, notice.is_problem ? colours().warning : 0,
              right - ImGui::GetCursorPosX() - px(6));
    ImGui::SameLine(right);
    if (button("dismiss:" + std::to_string(i), "×", "Dismiss  (Esc)", false, px(24)))
      return notices.dismiss(i);
  }
}

}  // namespace

void draw_messages(Workbench& bench, const Box& canvas) {
  const Results& results = bench.results();
  const std::string refusal = results.job_error ? "" : refusal_of(results.wanted);
  const std::string refusal_a = refusal_of(results.wanted_a);
  const bool loading = results.load_progress && !bench.scene.setup.source.image.empty();
  const bool busy = results.busy_ms.value_or(0) > worth_saying_ms;
  const bool checking = is_worth_showing(results.check_forecast);
  const bool compiling = results.compiling_ms > worth_saying_ms;
  const Rendered* printing = printing_run(results);
  // The Findings panel lists the same errors.
  const KernelError* error = bench.shows(Panel::Mistakes) ? nullptr : results.job_error.get();
  const bool will_save = !bench.requests.save_result_to.empty();
  const bool runs = results.program.busy_ms > worth_saying_ms && !bench.shows(Panel::Output) &&
                    (results.program.running || !results.program.fetching->is_building);
  if (!runs && refusal.empty() && refusal_a.empty() && !results.held_back && !loading && !busy &&
      !checking && !compiling && error == nullptr && !results.job_error_a && printing == nullptr &&
      !will_save && !bench.notices.saving() && bench.notices.shown().empty()) {
    return;
  }
  const Pane pane("messages", {canvas.left + px(10), canvas.bottom - px(10)}, {0, 1},
                  std::min(px(460), canvas.width() - px(20)), canvas.height() - px(20));
  draw_kernel_error("The kernel cannot run", error, results.shown.has_value());
  draw_kernel_error("A's kernel cannot run", results.job_error_a.get(), results.before.has_value());
  draw_refusal("CUDA would refuse this launch", refusal);
  draw_refusal("CUDA would refuse A's launch", refusal_a);
  if (results.held_back) draw_held_back(bench, *results.held_back);
  if (printing != nullptr) draw_printed(*printing);
  draw_notices(bench.notices);
  if (loading) {
    begin_message();
    paragraph("Loading " +
              std::filesystem::path(bench.scene.setup.source.image).filename().string());
    progress_bar(*results.load_progress);
  }
  if (runs) {
    begin_message();
    draw_run_status(bench);
  }
  if (compiling) {
    begin_message();
    text("Compiling…");
  }
  if (busy && is_worth_showing(results.frame_forecast)) {
    draw_forecast(bench, "Emulating", *results.frame_forecast);
  } else if (busy) {
    begin_message();
    text("Computing… " + fixed(*results.busy_ms / 1000, 1) + " s");
  } else if (checking) {
    draw_forecast(bench, "Checking", *results.check_forecast);
  }
  if (will_save || bench.notices.saving()) {
    begin_message();
    text(will_save ? "The result is saved once it is ready." : "Saving…");
  }
}

}  // namespace wg
