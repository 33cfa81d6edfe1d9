#include "ui/panels/program/memory_map.hpp"

#include <imgui_internal.h>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "ui/panels/program/program.hpp"
#include "ui/state/programs.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

constexpr float map_heading_height = 18;
constexpr float map_row_height = 28;

std::string block_sentence(const MemoryBlock& block) {
  constexpr std::array kinds{"Ordinary host memory, of which only the copied part is known",
                             "Pinned host memory, which the device can reach directly",
                             "Managed memory, which both the host and the device can use",
                             "Device memory"};
  std::string words = fmt::format("{}: {} bytes.", kinds.at(static_cast<std::size_t>(block.kind)),
                                  grouped(block.bytes));
  if (block.site != nullptr) words += fmt::format(" Line {} allocates it.", block.site->line);
  if (block.freed_at != nullptr) words += fmt::format(" Line {} frees it.", block.freed_at->line);
  return words;
}

}  // namespace

bool is_about_block(const Finding& finding, const MemoryBlock& block) {
  return !finding.buffer.empty() && finding.buffer == block.name &&
         block.kind != MemoryBlock::Kind::Ordinary;
}

void MemoryMap::arrange(const RanProgram& ran, const ChosenLaunch* launch) {
  constexpr std::size_t most_blocks_a_side = 100;
  *this = {};
  const std::vector<MemoryBlock>& blocks = ran.run.history.blocks;
  for (int block = 0; block < std::ssize(blocks); ++block)
    sides_.at(blocks[block].is_on_host() ? 0 : 1).push_back(block);
  const auto exists_at_launch = [&](int block) { return launch->kept->before.contains(block); };
  for (std::vector<int>& side : sides_) {
    if (side.size() <= most_blocks_a_side) continue;
    if (launch != nullptr) std::ranges::stable_partition(side, exists_at_launch);
    left_out_ += static_cast<std::int64_t>(side.size() - most_blocks_a_side);
    side.resize(most_blocks_a_side);
  }
  for (const TimelineEvent& event : ran.run.history.events) {
    if (event.from < 0 || event.from == event.to) continue;
    Arrow& arrow = arrows_.try_emplace({event.from, event.to}, Arrow{&event}).first->second;
    ++arrow.count;
    arrow.bytes += event.bytes;
    arrow.has_fault |= event.fault >= 0;
  }
  // Arrows cross least where the host's arrays are in the order of those that they are copied to.
  std::map<int, int> partners;
  for (const auto& [ends, arrow] : arrows_) {
    partners.emplace(ends.first, ends.second);
    partners.emplace(ends.second, ends.first);
  }
  std::ranges::stable_sort(sides_[0], {}, [&](int block) {
    return partners.contains(block) ? partners[block] : INT_MAX;
  });
}

float MemoryMap::height() const {
  const std::size_t rows = std::max(sides_[0].size(), sides_[1].size()) + (left_out_ > 0 ? 1 : 0);
  return px(map_heading_height + map_row_height * static_cast<float>(rows));
}

void MemoryMap::draw_block(Workbench& bench, const RanProgram& ran, const ChosenLaunch* launch,
                           int block, const Box& box) const {
  const MemoryBlock& memory = ran.run.history.blocks[block];
  const std::string& label = ran.labels[block];
  ImGui::SetCursorScreenPos(box.min());
  const std::string id = "block:" + label;
  if (ImGui::InvisibleButton(id.c_str(), {std::max(box.width(), 1.0F), box.height()})) {
    bench.scene.setup.program.allocation = label;
    if (memory.site != nullptr && bench.shows(Panel::Source))
      show_program_line(bench, memory.site->file, memory.site->line);
  }
  if (!ImGui::IsItemVisible()) return;
  const auto is_at_fault = [&](const Finding& fault) { return is_about_block(fault, memory); };
  const auto fault = std::ranges::find_if(ran.run.faults, is_at_fault);
  const bool has_fault = fault != ran.run.faults.end() && !bench.hides(Topic::Faults);
  finish_control(id, block_sentence(memory) + (has_fault ? "\n" + fault->message : ""));
  const bool is_shown = launch != nullptr && launch->shown_block == block;
  const bool exists = launch == nullptr || memory.kind == MemoryBlock::Kind::Ordinary ||
                      launch->kept->before.contains(block);
  fill(box,
       is_shown                 ? faded(colours().accent, 0.35F)
       : ImGui::IsItemHovered() ? colours().hovered
                                : colours().raised,
       px(4));
  if (has_fault) outline(box, palette::vermilion, 2);
  const std::string size = (memory.kind == MemoryBlock::Kind::Pinned    ? "pinned, "
                            : memory.kind == MemoryBlock::Kind::Managed ? "managed, "
                                                                        : "") +
                           size_text(memory.bytes);
  const float room = box.width() - px(18) - text_size(size, Font::Small).x;
  const bool has_room = room > std::min(text_size(label, Font::Mono).x, px(70));
  draw_text({box.left + px(6), box.middle().y},
            fitted(label, Font::Mono, has_room ? room : box.width() - px(12)), Font::Mono,
            exists ? colours().text : colours().dim, {0, 0.5F});
  if (has_room)
    draw_text({box.right - px(6), box.middle().y}, size, Font::Small, colours().dim, {1, 0.5F});
}

void MemoryMap::draw_arrow(Workbench& bench, const RanProgram& ran, const Arrow& arrow,
                           const Box& from, const Box& to) const {
  const TimelineEvent& copy = *arrow.first;
  const bool starts_on_host = ran.run.history.blocks[copy.from].is_on_host();
  const bool ends_on_host = ran.run.history.blocks[copy.to].is_on_host();
  // The two directions lie apart, so that a copy back does not hide the copy there.
  const double down = starts_on_host == ends_on_host ? 0.5 : starts_on_host ? 0.28 : 0.72;
  const ImVec2 start = from.at(starts_on_host ? 1 : 0, down);
  const ImVec2 end = to.at(ends_on_host ? 1 : 0, down);
  const float reach = starts_on_host == ends_on_host ? px(36) : std::abs(end.x - start.x) / 2;
  const float inwards = ends_on_host ? 1 : -1;
  const ImVec2 base{end.x + inwards * px(8), end.y};
  const std::array curve{start, ImVec2{start.x + (starts_on_host ? reach : -reach), start.y},
                         ImVec2{end.x + inwards * reach, end.y}, base};
  const ImVec2 mouse = ImGui::GetMousePos();
  const ImVec2 nearest =
      ImBezierCubicClosestPoint(curve[0], curve[1], curve[2], curve[3], mouse, 16);
  const bool is_hovered =
      ImGui::IsWindowHovered() && std::hypot(nearest.x - mouse.x, nearest.y - mouse.y) < px(4);
  const ImU32 colour = arrow.has_fault && !bench.hides(Topic::Faults) ? palette::vermilion
                       : starts_on_host == ends_on_host               ? colours().dim
                       : starts_on_host                               ? upload_colour
                                                                      : download_colour;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddBezierCubic(curve[0], curve[1], curve[2], curve[3], colour, px(is_hovered ? 3.5F : 2));
  list.AddTriangleFilled(end, {base.x, base.y - inwards * px(4.5F)},
                         {base.x, base.y + inwards * px(4.5F)}, colour);
  const ImVec2 middle = ImBezierCubicCalc(curve[0], curve[1], curve[2], curve[3], 0.5F);
  theme().controls["copy:" + ran.labels[copy.from] + ">" + ran.labels[copy.to]] = {
      middle.x - 1, middle.y - 1, 2, 2};
  if (!is_hovered) return;
  theme().hover.help =
      fmt::format("{} from `{}` to `{}`, {}{}. A click goes to line {}.",
                  arrow.count == 1 ? "One copy" : grouped(arrow.count) + " copies",
                  ran.labels[copy.from], ran.labels[copy.to], size_text(arrow.bytes),
                  arrow.count == 1 ? "" : " in all", copy.site->line);
  if (ImGui::IsMouseClicked(0)) show_program_line(bench, copy.site->file, copy.site->line);
}

void MemoryMap::draw(Workbench& bench, const RanProgram& ran, const ChosenLaunch* launch) const {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::min(ImGui::GetContentRegionAvail().x, px(760));
  const float side_width = 0.37F * width;
  std::map<int, Box> boxes;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    const float left = std::round(corner.x + static_cast<float>(side) * (width - side_width));
    draw_text({left, corner.y}, side == 0 ? "Host memory" : "Device memory", Font::Small,
              colours().dim);
    float top = corner.y + px(map_heading_height);
    for (const int block : sides_[side]) {
      boxes[block] = {left, std::round(top), left + side_width,
                      std::round(top + px(map_row_height - 4))};
      draw_block(bench, ran, launch, block, boxes[block]);
      top += px(map_row_height);
    }
  }
  for (const auto& [ends, arrow] : arrows_) {
    if (boxes.contains(ends.first) && boxes.contains(ends.second))
      draw_arrow(bench, ran, arrow, boxes[ends.first], boxes[ends.second]);
  }
  if (left_out_ > 0) {
    draw_text({corner.x, corner.y + height() - px(map_row_height - 4)},
              grouped(left_out_) + " more are left out.", Font::Small, colours().dim);
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy({1, height() - px(4)});
}

}  // namespace wg
