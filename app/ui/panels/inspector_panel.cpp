#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/panels/lanes_diagram.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panels/sources_view.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

void formula(const std::string& words) {
  paragraph(words, Font::Mono);
}

std::string index_sum(std::int64_t index, std::int64_t size, std::int64_t within) {
  return fmt::format("{}*{} + {} = {}", index, size, within, index * size + within);
}

void draw_element(const Inspection& inspection) {
  const Job& job = *inspection.job;
  const Buffer& buffer = job.plan.buffers.at(*inspection.buffer);
  const std::int64_t index = *inspection.element;
  formula("i = " + (buffer.rows > 0
                        ? index_sum(index / buffer.columns, buffer.columns, index % buffer.columns)
                        : std::to_string(index)));
  const auto bytes = [&](const Buffer& of) {
    const std::int64_t each = of.element.bytes();
    return grouped(each * index) + " to " + grouped(each * index + each - 1);
  };
  // Only a built-in filter of colours is known to read the pixel that it writes.
  const auto is_input = [&](const Buffer& each) {
    return each.contents && each.rows == buffer.rows;
  };
  const auto input = std::ranges::find_if(job.plan.buffers, is_input);
  if (!inspection.math.lines.empty() && input != job.plan.buffers.end())
    fact("Input bytes", bytes(*input));
  fact("Output bytes", bytes(buffer));
}

void draw_indices(const Inspection& inspection) {
  const Index3 block = inspection.trace->block;
  const Index3 thread = inspection.thread_index();
  const Launch& launch = inspection.launch();
  paragraph(
      fmt::format("Block {}, thread {}, warp {}, lane {}", place_text(block), place_text(thread),
                  *inspection.thread / warp_size, *inspection.thread % warp_size),
      Font::Strong);
  const bool direct = inspection.pixel == Point{block.x * launch.block.x + thread.x,
                                                block.y * launch.block.y + thread.y};
  remark(direct ? "blockIdx * blockDim + threadIdx, then y * width + x:"
                : "The kernel picks its output from the thread's number, blockIdx * blockDim + "
                  "threadIdx:");
  formula((direct ? "x = " : "across: ") + index_sum(block.x, launch.block.x, thread.x));
  if (direct || launch.grid.y > 1 || launch.block.y > 1) {
    formula((direct ? "y = " : "down: ") + index_sum(block.y, launch.block.y, thread.y));
  }
  if (launch.grid.z > 1 || launch.block.z > 1)
    formula("deep: " + index_sum(block.z, launch.block.z, thread.z));
  if (inspection.element && inspection.buffer) return draw_element(inspection);
  const bool stores =
      std::ranges::count(inspection.trace->stores, *inspection.thread, &ElementStore::thread) > 0;
  paragraph(!direct  ? "This thread has no pixel."
            : stores ? "This thread lies outside the picture, but it still stores a value."
                     : "This thread lies outside the picture, and stores nothing.");
}

/// From the run on show where that kept its values, and else from the block's own.
void draw_value(const Shown& shown, const Inspection& inspection) {
  if (!inspection.element || !inspection.buffer) return;
  const Buffer& buffer = shown.job->plan.buffers.at(*inspection.buffer);
  const bool is_kept = shown.rendered.elements && *inspection.buffer == shown.job->plan.result;
  std::string words;
  for (const double value : is_kept
                                ? values_at(buffer, *shown.rendered.elements, *inspection.element)
                                : inspection.stored) {
    words += (words.empty() ? "" : ", ") + significant(value, 7);
  }
  if (!words.empty()) formula(fmt::format("{}[{}] = {}", buffer.name, *inspection.element, words));
}

void draw_window_values(const Box& box, Extent window, const std::vector<double>& values,
                        bool is_signed) {
  const auto [least, most] = std::ranges::minmax(values);
  const double largest = std::max({most, -least, 1e-30});
  const float side = box.width() / static_cast<float>(window.width);
  for (int i = 0; i < std::ssize(values); ++i) {
    const int row = i / window.width;
    const ImVec2 corner{
        box.left + side * static_cast<float>(i % window.width),
        box.top + box.height() * static_cast<float>(row) / static_cast<float>(window.height)};
    const Box cell{corner.x, corner.y, corner.x + side,
                   corner.y + box.height() / static_cast<float>(window.height)};
    const ImU32 colour = is_signed
                             ? blend(IM_COL32_BLACK, values[i] < 0 ? palette::sky : IM_COL32_WHITE,
                                     std::sqrt(std::abs(values[i]) / largest))
                             : blend(IM_COL32_BLACK, IM_COL32_WHITE, values[i]);
    fill(cell, colour);
    if (side >= px(31))
      draw_text(cell.middle(), fixed(values[i], 2), Font::Small, ink_on(colour), {0.5F, 0.5F});
    if (cell.hovered()) theme().hover.help = fixed(values[i], 6);
  }
}

void draw_arithmetic(const PixelMath& math) {
  heading("Arithmetic");
  if (!math.weights.empty()) {
    const float room = (ImGui::GetContentRegionAvail().x - px(30)) / 2;
    const float width =
        std::min(room, px(math.window.width <= 5 || math.window.height == 1 ? 180 : 96));
    const Box box = reserve(math.window.height == 1 ? px(26) : std::max(width, 1.0F));
    const Box inputs{box.left, box.top, box.left + width, box.bottom};
    draw_window_values(inputs, math.window, math.inputs, false);
    draw_text({inputs.right + px(15), box.middle().y}, "×", Font::Prose, colours().text,
              {0.5F, 0.5F});
    draw_window_values({inputs.right + px(30), box.top, inputs.right + px(30) + width, box.bottom},
                       math.window, math.weights, true);
    remark("The window (green on the picture) × the weights (blue is negative)");
  }
  for (const std::string& words : math.lines) formula(words);
}

void draw_accesses(Workbench& bench, const Inspection& inspection, bool is_wide) {
  View& view = bench.scene.view;
  const auto& visits = inspection.trace->visits.at(*inspection.thread / warp_size);
  if (visits.empty()) return;
  heading("The warp's accesses");
  std::vector<std::string> names;
  for (const auto& [site, requests] : visits) {
    names.push_back("line " + line_text(inspection.job->plan.program(inspection.pass), site.place) +
                    ": " + action_name(site.action));
    if (std::ranges::count(names, names.back()) > 1)
      names.back() += ", column " + std::to_string(site.place.column);
  }
  const int index = std::min(view.access, static_cast<int>(names.size())) - 1;
  if (const auto chosen =
          combo({"access", "Access", "A load or store in the kernel's source"}, names, index))
    view.access = *chosen + 1;
  const std::vector<Request>& requests = std::next(visits.begin(), index)->second;
  const auto count = static_cast<int>(requests.size());
  int round = std::min(view.access_round, count);
  if (count > 1 && slider({"visit", "Round", "The iteration of the loop to show"}, round, 1, count))
    view.access_round = round;
  const float height =
      is_wide ? std::clamp(ImGui::GetContentRegionAvail().y - px(56), px(80), px(260)) : px(80);
  draw_lanes(requests.at(round - 1), *inspection.thread % warp_size, height,
             !bench.hides(Topic::Counts));
}

void draw_tile(const Inspection& inspection) {
  if (!inspection.baseline_input_loads || !inspection.trace->input_read) return;
  const BlockTrace& trace = *inspection.trace;
  const auto [first, last] = *trace.input_read;
  const std::int64_t loads = trace.input_loads;
  heading("The block's global loads of the input");
  bars(std::array{
      Bar{inspection.job->origin.filter->baseline,
          static_cast<double>(*inspection.baseline_input_loads),
          grouped(*inspection.baseline_input_loads), colours().dim},
      Bar{inspection.job->name(), static_cast<double>(loads), grouped(loads), palette::green}});
  remark("On the picture, green is the halo round the block's " +
         to_text(inspection.launch().block) + " tile. It reads " +
         to_text(Extent{last.x - first.x + 1, last.y - first.y + 1}) + " pixels in all.");
}

void draw_inspected_thread(const Workbench& bench, const Inspection& inspection) {
  if (bench.hides(Topic::Pixel)) {
    remark(hidden_note);
  } else if (inspection.thread) {
    draw_indices(inspection);
  } else {
    paragraph(inspection.buffer ? "No thread of this launch is here."
                                : "This launch does not write the result.");
  }
  if (!bench.hides(Topic::Counts)) draw_tile(inspection);
}

void draw_output(const Shown& shown, const Inspection& inspection) {
  inspection.math.lines.empty() ? draw_value(shown, inspection) : draw_arithmetic(inspection.math);
  if (inspection.sources) draw_sources(*inspection.sources);
}

class InspectorPanel final : public SidePanel {
 public:
  void ask(RequestedResults& requested) const override { requested.wants_inspection = true; }

  void draw(Workbench& bench) override {
    const Inspection* inspection = bench.results().inspection.get();
    View& view = bench.scene.view;
    ImGui::AlignTextToFramePadding();
    text(inspection != nullptr && inspection->pixel != no_pixel
             ? (inspection->job->layout.drawing == Drawing::Plot
                    ? "Element"
                    : "Pixel " + to_text(inspection->pixel))
             : "Inspector",
         Font::Strong);
    if (view.pixel && next_button("unpin", "Unpin", "Follow the mouse again")) view.pixel.reset();
    if (view.pixel && inspection != nullptr && inspection->element &&
        next_button("step-to-writer", "Step to its store",
                    "Go to the thread that wrote this element")) {
      go_to_writer_of(bench, *inspection->element);
    }
    draw_pass_choice(bench);
    if (inspection == nullptr) {
      if (!bench.results().trace_failure.empty())
        return paragraph("The emulator cannot trace this kernel: " + bench.results().trace_failure);
      if (!view.pixel) remark("Move the mouse over the picture. Click to pin a pixel.");
      return;
    }
    // A wide panel has the thread beside its result, and the whole width for the lanes.
    const bool is_wide = ImGui::GetContentRegionAvail().x >= px(700) &&
                         ImGui::BeginTable("inspection", 2, ImGuiTableFlags_SizingStretchSame);
    if (is_wide) ImGui::TableNextColumn();
    draw_inspected_thread(bench, *inspection);
    if (!is_wide && inspection->thread) draw_accesses(bench, *inspection, false);
    if (is_wide) ImGui::TableNextColumn();
    if (!bench.hides(Topic::Pixel)) draw_output(*bench.results().shown, *inspection);
    if (is_wide) ImGui::EndTable();
    if (is_wide && inspection->thread) draw_accesses(bench, *inspection, true);
  }
};

}  // namespace

std::unique_ptr<SidePanel> make_inspector_panel() {
  return std::make_unique<InspectorPanel>();
}

}  // namespace wg
