#include "ui/panels/program/allocation_view.hpp"

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "scene/program_choice.hpp"
#include "ui/panels/program/memory_map.hpp"
#include "ui/panels/step/stepper.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/plots.hpp"

namespace wg {
namespace {

/// Where a fault lies in an allocation of `count` elements: -1 before it, and `count` past its end.
std::optional<std::int64_t> element_at_fault(const Finding& fault, const Buffer& form,
                                             std::int64_t count) {
  if (!fault.offset)
    return fault.kind == FindingKind::OutOfBounds ? std::optional(count) : std::nullopt;
  return *fault.offset < 0 ? -1 : std::min(*fault.offset / form.element.bytes(), count);
}

std::string element_name(const std::string& label, const Buffer& form, std::int64_t element) {
  return fmt::format("{}[{}]", label, element) +
         (form.rows > 1 ? fmt::format(", in row {} and column {},", element / form.columns,
                                      element % form.columns)
                        : "");
}

}  // namespace

std::int64_t AllocationView::element_count() const {
  return std::ssize(snapshots_[0]->bytes) / form_.element.bytes();
}

void AllocationView::update(const ChosenLaunch& launch, const MemoryFormat& format) {
  const int block = launch.shown_block;
  const std::array snapshots{launch.kept->before.at(block), launch.kept->after.at(block)};
  const Buffer form = form_of(launch.blocks[block], format);
  const MemoryDrawing drawing = drawing_of(form, format);
  if (snapshots == snapshots_ && drawing == drawing_ && form.element == form_.element &&
      form.rows == form_.rows && form.columns == form_.columns) {
    return;
  }
  snapshots_ = snapshots;
  form_ = form;
  drawing_ = drawing;
  images_ = draw_memory(form, drawing, *snapshots[0], *snapshots[1]);
  for (std::size_t i = 0; drawing != MemoryDrawing::Plot && i < pictures_.size(); ++i)
    pictures_[i].set(images_.moments[i].size, images_.moments[i].texels);
}

void AllocationView::draw_format(Workbench& bench, const std::string& label,
                                 MemoryFormat format) const {
  const MemoryFormat before = format;
  ImGui::AlignTextToFramePadding();
  text(fitted(label, Font::Strong, px(140)), Font::Strong);
  std::vector<std::string> types = names_of(element_types());
  if (std::ranges::count(types, form_.element.name) == 0) types.push_back(form_.element.name);
  const auto current =
      static_cast<int>(std::ranges::find(types, form_.element.name) - types.begin());
  flow(px(132));
  ImGui::BeginChild("type", {px(132), ImGui::GetFrameHeight()});
  const auto type = combo({.id = "memory-type",
                           .help = "The type of its elements, which comes from the kernel",
                           .label_width = 1},
                          types, current);
  ImGui::EndChild();
  if (type) format.type = *type < std::ssize(element_types()) ? types[*type] : "";

  const auto count = static_cast<int>(std::min<std::int64_t>(element_count(), INT_MAX / 2));
  int width = form_.rows > 0 ? static_cast<int>(form_.columns) : 0;
  if (inline_slider("memory-width", width == 0 ? "no rows" : "width %d",
                    "The elements in a row, which come from the kernel's accesses; 0 for no rows",
                    width, 0, count, true)) {
    format.width = width;
  }
  const auto offer = [&](MemoryDrawing drawing, const char* name, const char* help) {
    if (next_button(
            std::string("memory:") + memory_drawing_names.at(static_cast<std::size_t>(drawing)),
            name, help, drawing == drawing_))
      format.drawing = drawing;
  };
  offer(MemoryDrawing::Picture, "Picture", "Gray levels or colors, from 0 to 255 or from 0 to 1");
  offer(MemoryDrawing::HeatMap, "Heat map", "From the least value to the greatest");
  offer(MemoryDrawing::Plot, "Plot", "Each element's value, against its index");
  if (format != before) bench.scene.setup.program.formats[label] = format;
}

void AllocationView::draw_caption(const Subject& subject) const {
  const std::int64_t count = element_count();
  for (const Finding* fault :
       std::span(subject.faults).first(std::min<std::size_t>(subject.faults.size(), 1))) {
    const std::optional<std::int64_t> element = element_at_fault(*fault, form_, count);
    paragraph(fmt::format("{}, line {}{}", kind_name(fault->kind), fault->line,
                          !element       ? "."
                          : *element < 0 ? ": before the first element."
                          : *element == count
                              ? fmt::format(": past the last of its {} elements.", grouped(count))
                              : fmt::format(": first at element {}.", grouped(*element))),
              Font::Body, colours().fault);
  }
  ImGui::AlignTextToFramePadding();
  text(fmt::format("The launch changed {} of {} elements.", grouped(images_.changed),
                   grouped(count)),
       Font::Small, colours().dim);
  if (drawing_ == MemoryDrawing::HeatMap)
    heat_scale(significant(images_.least), significant(images_.greatest));
  if (images_.moments[0].unwritten + images_.moments[1].unwritten > 0)
    swatch(palette::purple, "not written");
}

std::optional<std::int64_t> AllocationView::draw_grid(const Subject& subject, int moment,
                                                      const Box& room) {
  constexpr int most_stretch = 8;
  const std::int64_t count = element_count();
  const std::int64_t columns = drawn_columns(form_);
  const auto rows = static_cast<double>(std::max<std::int64_t>(divide_up(count, columns), 1));
  const auto across = static_cast<double>(columns);
  // A very long or very flat array would otherwise be a line.
  const auto [width, height] = images_.moments.at(moment).size;
  const Box box =
      fitted_box({std::max(width, height / most_stretch), std::max(height, width / most_stretch)},
                 {room.left, room.top, room.right, room.bottom - px(7)});
  pictures_.at(moment).draw(box);
  for (const Finding* fault : subject.faults) {
    const std::optional<std::int64_t> element = element_at_fault(*fault, form_, count);
    if (!element || moment == 0) continue;
    if (*element < 0 || *element == count) {
      const float top = *element < 0 ? box.top - px(2) : box.bottom + px(2);
      fill({box.left, top, box.right, top + px(4)}, palette::vermilion);
      continue;
    }
    const std::int64_t row = *element / columns;
    const ImVec2 at = box.at((static_cast<double>(*element % columns) + 0.5) / across,
                             (static_cast<double>(row) + 0.5) / rows);
    ImGui::GetWindowDrawList()->AddCircle(at, px(7), palette::vermilion, 0, px(2.5F));
  }
  ImGui::SetCursorScreenPos(box.min());
  ImGui::Dummy({box.width(), box.height()});
  if (!ImGui::IsItemHovered()) return std::nullopt;
  const ImVec2 mouse = ImGui::GetMousePos();
  return static_cast<std::int64_t>((mouse.y - box.top) / box.height() * rows) * columns +
         std::min(static_cast<std::int64_t>((mouse.x - box.left) / box.width() * across),
                  columns - 1);
}

std::optional<std::int64_t> AllocationView::draw_plot(const Subject& subject, int moment,
                                                      const Box& room) const {
  const MemoryImage& image = images_.moments.at(moment);
  const auto count = static_cast<double>(std::max<std::int64_t>(element_count(), 1));
  const double margin = images_.greatest > images_.least
                            ? 0.08 * (images_.greatest - images_.least)
                            : std::max(std::abs(images_.least) / 2, 1.0);
  std::optional<std::int64_t> hovered;
  ImGui::SetCursorScreenPos(room.min());
  ImGui::BeginChild(moment == 0 ? "before" : "after",
                    {std::max(room.width(), 1.0F), std::max(room.height(), 1.0F)}, 0,
                    ImGuiWindowFlags_NoScrollbar);
  if (const FixedPlot plot("plot", ImGui::GetContentRegionAvail().y); plot) {
    set_up_axis(ImAxis_X1, nullptr, -0.04 * count - 0.5, 1.04 * count - 0.5);
    set_up_axis(ImAxis_Y1, nullptr, images_.least - margin, images_.greatest + margin);
    ImPlot::PushPlotClipRect();
    const auto band = [&](double first, double end, double low, double high, ImU32 colour) {
      const ImVec2 one = ImPlot::PlotToPixels(first - 0.5, high);
      const ImVec2 other = ImPlot::PlotToPixels(end - 0.5, low);
      fill({one.x, one.y - px(1), std::max(other.x, one.x + 1), other.y + px(1)}, colour);
    };
    const auto step = static_cast<double>(image.step);
    for (std::size_t run = 0, end = 0; run < image.lows.size(); run = end) {
      const bool has_none = std::isnan(image.lows[run]);
      for (end = run + 1; has_none && end < image.lows.size() && std::isnan(image.lows[end]);)
        ++end;
      const bool is_unwritten =
          !is_written(form_, *snapshots_.at(moment), static_cast<std::int64_t>(run) * image.step);
      band(static_cast<double>(run) * step, std::min(static_cast<double>(end) * step, count),
           has_none ? images_.least - margin : image.lows[run],
           has_none ? images_.greatest + margin : image.highs[run],
           !has_none ? palette::plot_bar
                     : faded(is_unwritten ? palette::purple : palette::not_finite, 0.6F));
    }
    for (const Finding* fault : subject.faults) {
      const std::optional<std::int64_t> element = element_at_fault(*fault, form_, element_count());
      if (!element || moment == 0) continue;
      const auto at = static_cast<double>(*element);
      band(*element < 0 ? -count : at, at == count ? 2 * count : at + 1, images_.least - margin,
           images_.greatest + margin, faded(palette::vermilion, 0.8F));
    }
    ImPlot::PopPlotClipRect();
    if (ImGui::IsWindowHovered()) hovered = std::llround(ImPlot::GetPlotMousePos().x);
  }
  ImGui::EndChild();
  return hovered;
}

void AllocationView::draw(Workbench& bench, const ChosenLaunch& launch) {
  const int block = launch.shown_block;
  if (block < 0) return remark("The program has allocated no memory before this launch.");
  Subject subject{launch, launch.ran->labels[block]};
  if (!launch.kept->before.contains(block) || !launch.kept->after.contains(block)) {
    return remark(launch.blocks[block].kind == MemoryBlock::Kind::Ordinary
                      ? "`" + subject.label +
                            "` is ordinary host memory, which no kernel can see. Click the array "
                            "at the other end of its arrow."
                      : fmt::format("`{}` does not exist during launch {}. Choose another launch.",
                                    subject.label, launch.number));
  }
  const auto& formats = bench.scene.setup.program.formats;
  const auto chosen = formats.find(subject.label);
  const MemoryFormat format = chosen == formats.end() ? MemoryFormat{} : chosen->second;
  update(launch, format);
  for (const Finding& fault : launch.ran->run.faults) {
    if (is_about_block(fault, launch.blocks[block])) subject.faults.push_back(&fault);
  }
  draw_format(bench, subject.label, format);
  if (bench.hides(Topic::Pixel)) return remark(hidden_note);
  draw_caption(subject);

  const Box room = reserve(std::max(ImGui::GetContentRegionAvail().y, px(90)));
  const Buffer& result = launch.job->plan.result_buffer();
  const bool is_result = launch.job->plan.has_result && launch.block_of(result) == block;
  for (const int moment : {0, 1}) {
    const float left = room.left + static_cast<float>(moment) * (room.width() / 2 + px(6));
    Box half{std::round(left), room.top, std::round(left + room.width() / 2 - px(6)), room.bottom};
    draw_text(half.cut_top(px(18)).min(),
              fmt::format("{} launch {}", moment == 0 ? "Before" : "After", grouped(launch.number)),
              Font::Small, colours().dim);
    const std::optional<std::int64_t> element = drawing_ == MemoryDrawing::Plot
                                                    ? draw_plot(subject, moment, half)
                                                    : draw_grid(subject, moment, half);
    finish_control(moment == 0 ? "memory-before" : "memory-after", {});
    if (!element || *element < 0 || *element >= element_count()) continue;
    theme().hover.help = fmt::format("{} is {} before the launch, and {} after it.{}",
                                     element_name(subject.label, form_, *element),
                                     element_text(form_, *snapshots_[0], *element),
                                     element_text(form_, *snapshots_[1], *element),
                                     is_result ? " A click goes to the thread that wrote it." : "");
    if (is_result && ImGui::IsMouseClicked(0))
      go_to_writer_of(bench, *element * form_.element.bytes() / result.element.bytes());
  }
}

}  // namespace wg
