// A program's allocations, copies and launches on a timeline, with a row for each stream.
#include <numeric>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/panels/estimate_view.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/state/programs.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

using EventKind = TimelineEvent::Kind;
constexpr std::size_t event_kinds = static_cast<std::size_t>(EventKind::Other) + 1;

ImU32 colour_of_event(EventKind kind) {
  switch (kind) {
    case EventKind::Launch:
      return palette::sky;
    case EventKind::Upload:
      return upload_colour;
    case EventKind::Download:
      return download_colour;
    case EventKind::Wait:
      return blend(colours().panel, palette::orange, 0.45);
    case EventKind::Refused:
      return palette::vermilion;
    default:
      return colours().dim;
  }
}

/// Such a call takes no time here, and is drawn as a tick.
bool is_instant(const TimelineEvent& event) {
  return event.stream == TimelineEvent::host && event.kind != EventKind::Wait;
}

std::string name_on_bar(const RanProgram& ran, const TimelineEvent& event) {
  if (event.kind == EventKind::Wait) return "waits";
  if (event.kind == EventKind::Launch) return *event.kernel;
  const int block = event.kind == EventKind::Download ? event.from : event.to;
  return block >= 0 ? ran.labels[block] : event.site->call;
}

std::string event_sentence(const RanProgram& ran, const TimelineEvent& event) {
  const std::string call = "`" + event.site->call + "`";
  const std::string time = duration_text(event.time_ms());
  const auto label = [&](int block) { return "`" + ran.labels.at(block) + "`"; };
  std::string words;
  if (event.kind == EventKind::Allocate || event.kind == EventKind::Free) {
    words =
        fmt::format("{} {} {}, {}.", call, event.kind == EventKind::Free ? "frees" : "allocates",
                    label(event.to), size_text(event.bytes));
  } else if (event.kind == EventKind::Wait) {
    words = fmt::format("The host waits in {} for {}.", call, time);
  } else if (event.kind == EventKind::Refused) {
    words = fmt::format(
        "{} {}.",
        event.kernel ? "The launch of `" + *event.kernel + "` fails with" : call + " returns",
        event.error);
  } else if (event.launch > 0) {
    words =
        fmt::format("Launch {}, of `{}`, takes {}.", grouped(event.launch), *event.kernel, time);
  } else if (event.from >= 0) {
    words = fmt::format("{} copies {} from {} to {} in {}.", call, size_text(event.bytes),
                        label(event.from), label(event.to), time);
  } else if (event.kind == EventKind::Fill) {
    words = fmt::format("{} fills {} of {} in {}.", call, size_text(event.bytes), label(event.to),
                        time);
  } else {
    words = fmt::format("{} takes {}.", call, time);
  }
  if (event.site->line > 0) words += fmt::format(" A click goes to line {}.", event.site->line);
  if (event.fault < 0) return words;
  const Finding& fault = ran.run.faults.at(event.fault);
  return words + "\n" + kind_name(fault.kind) + ": " + fault.message;
}

std::string balance_sentence(const TimelineTotals& totals) {
  if (totals.kernel_ms == 0 || totals.copy_ms == 0) return "";
  const double ratio = totals.copy_ms / totals.kernel_ms;
  const auto times_text = [](double times) { return fixed(times, times < 10 ? 1 : 0); };
  const std::string balance =
      ratio > 1.25  ? fmt::format("Copies take {} times as long as kernels.", times_text(ratio))
      : ratio < 0.8 ? fmt::format("Kernels take {} times as long as copies.", times_text(1 / ratio))
                    : "Copies and kernels take about as long.";
  return balance + (totals.overlap_ms < 0.001 * totals.whole_ms
                        ? " Nothing overlaps. "
                        : " Overlap saves " + duration_text(totals.overlap_ms) + ". ");
}

int format_time(double time_ms, char* words, int room, void* /*unused*/) {
  const bool is_short = std::abs(time_ms) < 1;
  return std::snprintf(words, room,
                       time_ms == 0 ? "%.6g"
                       : is_short   ? "%.6g µs"
                                    : "%.6g ms",
                       is_short ? time_ms * 1000 : time_ms);
}

/// Draws one row's events in `row`, and finds the one that the mouse is on.
class RowPainter {
 public:
  RowPainter(const RanProgram& ran, const Box& row, double first_ms, double last_ms)
      : ran_(ran),
        row_(row),
        first_ms_(first_ms),
        pixels_a_ms_(row.width() / (last_ms - first_ms)),
        columns_(static_cast<std::size_t>(std::max(row.width(), 0.0F)) + 1) {}

  void add(const TimelineEvent& event, bool is_chosen) {
    const double left = (event.start_ms - first_ms_) * pixels_a_ms_;
    const double right = (event.end_ms - first_ms_) * pixels_a_ms_;
    if (right < 0 || left > row_.width()) return;
    Box box{row_.left + static_cast<float>(std::max(left, 0.0)), row_.top,
            row_.left + static_cast<float>(std::min<double>(right, row_.width())), row_.bottom};
    if (is_instant(event)) {
      // Calls at one moment stand side by side, for as long as that leaves them near it.
      const float x = std::min(std::max(box.left, next_tick_), box.left + px(60));
      box = {x, row_.top - px(4), x + px(3), row_.middle().y};
      if (x >= next_tick_) ticks_.emplace_back(box, colour_of_event(event.kind));
      next_tick_ = std::max(next_tick_, x + px(5));
    } else if (box.width() >= px(4)) {
      draw_bar(event, box);
    } else {
      // Work that is too short to draw colours its column by the kind that takes most of it.
      for (auto x = static_cast<std::size_t>(std::max(left, 0.0));
           x < columns_.size() && static_cast<double>(x) <= right; ++x) {
        const auto column = static_cast<double>(x);
        columns_[x].at(static_cast<std::size_t>(event.kind)) +=
            static_cast<float>(std::min(right, column + 1) - std::max(left, column)) + 1e-6F;
      }
    }
    if (is_chosen) chosen_ = box;
    if (event.launch > 0 && event.launch < 100)
      theme().controls["launch:" + std::to_string(event.launch)] = {box.left, box.top, box.width(),
                                                                    box.height()};
    if ((event.fault >= 0 || event.error != nullptr) && box.left >= next_fault_) {
      faults_.push_back(box);
      next_fault_ = box.left + px(5);
    }
    const ImVec2 mouse = ImGui::GetMousePos();
    if (mouse.y < box.top || mouse.y > box.bottom) return;
    // A tick lies on top of a bar.
    const float distance =
        std::max({box.left - mouse.x, mouse.x - box.right, is_instant(event) ? -2.0F : 0.5F});
    if (distance < std::min(nearest_, px(4))) hovered = &event;
    nearest_ = std::min(nearest_, distance);
  }

  void finish() const {
    for (std::size_t x = 0; x < columns_.size(); ++x) {
      const auto most = std::ranges::max_element(columns_[x]);
      if (*most == 0) continue;
      const float left = std::floor(row_.left) + static_cast<float>(x);
      const float busy = std::min(std::reduce(columns_[x].begin(), columns_[x].end()), 1.0F);
      fill({left, row_.top, left + 1, row_.bottom},
           faded(colour_of_event(static_cast<EventKind>(most - columns_[x].begin())),
                 0.6F + 0.4F * busy));
    }
    for (const auto& [box, colour] : ticks_) fill(box, colour);
    if (chosen_) outline(chosen_->inset(-px(2)), colours().text, 1.5F);
    for (const Box& box : faults_) {
      fill({box.left, box.bottom - px(4), std::max(box.right, box.left + px(3)), box.bottom},
           palette::vermilion);
      ImGui::GetWindowDrawList()->AddTriangleFilled(
          {box.left - px(4), box.top - px(5)}, {box.left + px(7), box.top - px(5)},
          {box.left + px(1.5F), box.top + px(5)}, palette::vermilion);
    }
  }

  const TimelineEvent* hovered = nullptr;

 private:
  void draw_bar(const TimelineEvent& event, Box box) const {
    const ImU32 colour = colour_of_event(event.kind);
    box.right -= 1;
    fill(box, colour);
    const Font font = box.height() >= px(20) ? Font::Body : Font::Small;
    if (box.width() < px(24) || box.height() < px(11)) return;
    const std::string name = name_on_bar(ran_, event);
    // The name keeps clear of the ticks at the bar's start.
    box.left = std::max(box.left, next_tick_);
    if (text_size(name, font).x < box.width() - px(4))
      draw_text(box.middle(), name, font, ink_on(colour), {0.5F, 0.5F});
  }

  const RanProgram& ran_;
  Box row_;
  double first_ms_;
  double pixels_a_ms_;
  std::vector<std::array<float, event_kinds>> columns_;  ///< the share that each kind covers
  std::vector<std::pair<Box, ImU32>> ticks_;
  std::vector<Box> faults_;
  std::optional<Box> chosen_;
  float next_tick_ = 0;
  float next_fault_ = 0;
  float nearest_ = FLT_MAX;
};

class CallsPanel final : public ProgramPanel {
 public:
  float width() const override { return 640; }

  void draw(Workbench& bench) override {
    if (ran_ != bench.results().program.ran) take_run(bench.results().program.ran);
    if (!ran_) return remark(why_no_launch(bench.results().program));
    if (bench.hides_times()) return remark(hidden_note);
    if (ran_->run.history.events.empty())
      return remark("The program made no allocation, copy or launch.");
    draw_totals(bench);
    const UsingFont small(Font::Small);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const auto rows = static_cast<float>(rows_.size());
    const float height = std::clamp(room.y, px(40) + rows * px(12), px(40) + rows * px(80));
    constexpr ImPlotFlags flags = ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame;
    if (!ImPlot::BeginPlot("##calls", {std::max(room.x - px(12), 1.0F), height}, flags)) return;
    set_up_axes();
    const TimelineEvent* hovered = draw_rows(bench);
    ImPlot::EndPlot();
    finish_control("timeline", {});
    if (hovered == nullptr) return;
    theme().hover.help = event_sentence(*ran_, *hovered);
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMouseReleased(0) || io.MouseDragMaxDistanceSqr[0] > px(4) * px(4)) return;
    show_program_line(bench, hovered->site->file, hovered->site->line);
    if (hovered->launch > 0) choose_launch(bench, hovered->launch);
    const int block = hovered->kind == EventKind::Download ? hovered->from : hovered->to;
    if (block >= 0) bench.scene.setup.program.allocation = ran_->labels[block];
  }

 private:
  struct StreamRow {
    std::string name;
    std::vector<const TimelineEvent*> events;
  };

  void take_run(const RanProgramPtr& ran) {
    constexpr std::size_t most_rows = 34;
    ran_ = ran;
    rows_.clear();
    shows_all_ = true;
    if (!ran) return;
    std::map<int, std::vector<const TimelineEvent*>> by_stream;
    for (const TimelineEvent& event : ran->run.history.events)
      by_stream[event.stream].push_back(&event);
    for (auto& [stream, events] : by_stream) {
      if (rows_.size() == most_rows) {
        rows_.back().name = "the others";
        std::ranges::copy(events, std::back_inserter(rows_.back().events));
      } else {
        rows_.push_back({stream == TimelineEvent::host ? "host"
                         : stream == 0                 ? "default stream"
                                                       : "stream " + std::to_string(stream),
                         std::move(events)});
      }
    }
  }

  void draw_totals(const Workbench& bench) {
    const TimelineTotals& totals = ran_->totals;
    ImGui::Dummy({0, 0});
    ImGui::SameLine(0, 0);
    swatch(upload_colour, "To the device " + duration_text(totals.upload_ms));
    swatch(palette::sky, "Kernels " + duration_text(totals.kernel_ms));
    swatch(download_colour, "To the host " + duration_text(totals.download_ms));
    if (is_zoomed_ && next_button("timeline-all", "Show all", "Zoom out to the whole run"))
      shows_all_ = true;
    paragraph(fmt::format("{}{} in all, {}.{}", balance_sentence(totals),
                          duration_text(totals.whole_ms), estimated_label(*ran_->order.card),
                          ran_->run.history.is_cut ? " Later calls are left out." : ""),
              bench.mode.presenting ? Font::Body : Font::Small, colours().dim);
    tooltip(
        "Time in which only host code runs is left out. The wheel zooms the timeline, and a drag "
        "moves it");
  }

  void set_up_axes() {
    // The ticks of calls at the very end need some room.
    const double whole_ms = std::max(ran_->totals.whole_ms, 0.001);
    const double first_ms = -0.012 * whole_ms;
    const double last_ms = 1.06 * whole_ms;
    constexpr ImPlotAxisFlags plain = ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoHighlight;
    ImPlot::SetupAxis(ImAxis_X1, nullptr, plain);
    ImPlot::SetupAxisFormat(ImAxis_X1, format_time);
    ImPlot::SetupAxisLimits(ImAxis_X1, first_ms, last_ms,
                            std::exchange(shows_all_, false) ? ImPlotCond_Always : ImPlotCond_Once);
    ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, first_ms, last_ms);
    ImPlot::SetupAxisZoomConstraints(ImAxis_X1, 0.0005, last_ms - first_ms);
    set_up_axis(ImAxis_Y1, nullptr, -0.5, static_cast<double>(rows_.size()) - 0.5,
                ImPlotAxisFlags_Invert | ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_Lock);
    std::vector<double> places;
    std::vector<const char*> names;
    for (const StreamRow& row : rows_) {
      places.push_back(static_cast<double>(names.size()));
      names.push_back(row.name.c_str());
      theme().shown_text += row.name + '\n';
    }
    ImPlot::SetupAxisTicks(ImAxis_Y1, places.data(), static_cast<int>(places.size()), names.data());
    is_zoomed_ = ImPlot::GetPlotLimits().X.Size() < 0.999 * (last_ms - first_ms);
  }

  const TimelineEvent* draw_rows(const Workbench& bench) const {
    const auto& launch = bench.results().program.launch;
    const std::int64_t chosen = launch && ran_->run.launch_count > 1 ? launch->number : -1;
    const ImPlotRange times = ImPlot::GetPlotLimits().X;
    const TimelineEvent* hovered = nullptr;
    ImPlot::PushPlotClipRect();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const ImVec2 first = ImPlot::PlotToPixels(times.Min, static_cast<double>(i) - 0.34);
      const ImVec2 last = ImPlot::PlotToPixels(times.Max, static_cast<double>(i) + 0.38);
      RowPainter painter(*ran_, {first.x, std::round(first.y), last.x, std::round(last.y)},
                         times.Min, times.Max);
      for (const TimelineEvent* event : rows_[i].events)
        painter.add(*event, event->launch == chosen);
      painter.finish();
      if (painter.hovered != nullptr && ImPlot::IsPlotHovered()) hovered = painter.hovered;
    }
    ImPlot::PopPlotClipRect();
    return hovered;
  }

  RanProgramPtr ran_;
  std::vector<StreamRow> rows_;
  bool shows_all_ = true;  ///< the next frame zooms out
  bool is_zoomed_ = false;
};

}  // namespace

std::unique_ptr<SidePanel> make_calls_panel() {
  return std::make_unique<CallsPanel>();
}

}  // namespace wg
