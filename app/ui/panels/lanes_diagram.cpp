#include "ui/panels/lanes_diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "core/text.hpp"
#include "drawing/palette.hpp"
#include "model/requests.hpp"
#include "ui/widgets/charts.hpp"

namespace wg {
namespace {

Box slot(const Box& row, double index, double count) {
  const ImVec2 min = row.at(index / count, 0);
  const ImVec2 max = row.at((index + 1) / count, 1);
  return {min.x + px(0.5F), min.y, max.x - px(0.5F), max.y};
}

ImU32 access_colour(const Request& request) {
  const bool reads = request.action == Action::GlobalLoad || request.action == Action::SharedLoad;
  return reads ? palette::green : palette::yellow;
}

/// Draws the sectors, with the bytes asked for filled in, and returns where each lane lands.
std::array<ImVec2, warp_size> draw_sectors(const Request& request, const Box& row) {
  std::set<unsigned> sectors;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (has_lane(request.lanes, lane)) sectors.insert(request.offsets[lane] / sector_bytes);
  }
  const auto count = static_cast<double>(std::max<std::size_t>(sectors.size(), 4));
  for (std::size_t i = 0; i < sectors.size(); ++i)
    fill(slot(row, static_cast<double>(i), count).inset(px(0.5F)), colours().hovered);
  std::array<ImVec2, warp_size> landings{};
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(request.lanes, lane)) continue;
    const unsigned offset = request.offsets[lane];
    const auto index = std::distance(sectors.begin(), sectors.find(offset / sector_bytes));
    const Box sector = slot(row, static_cast<double>(index), count).inset(px(0.5F));
    const ImVec2 min = sector.at(1.0 * (offset % sector_bytes) / sector_bytes, 0);
    const ImVec2 max = sector.at(1.0 * (offset % sector_bytes + request.bytes) / sector_bytes, 1);
    fill({min.x, min.y, std::max(max.x, min.x + 1), max.y}, access_colour(request));
    landings.at(lane) = {(min.x + max.x) / 2, row.top};
  }
  return landings;
}

/// Draws the banks, each with the number of different words asked of it.
std::array<ImVec2, warp_size> draw_banks(const Request& request, const Box& row, bool tells) {
  std::array<std::set<unsigned>, bank_count> words;
  std::array<ImVec2, warp_size> landings{};
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(request.lanes, lane)) continue;
    const unsigned first = request.offsets[lane] / bank_bytes;
    for (unsigned word = first; word < first + std::max(request.bytes / bank_bytes, 1U); ++word) {
      words.at(word % bank_count).insert(word);
    }
    landings.at(lane) = slot(row, first % bank_count, bank_count).at(0.5, 0);
  }
  const auto unavoidable = static_cast<std::size_t>(request.cost().least);
  for (unsigned bank = 0; bank < bank_count; ++bank) {
    const std::size_t turns = words.at(bank).size();
    const Box box = slot(row, bank, bank_count);
    const ImU32 colour = turns == 0            ? colours().hovered
                         : turns > unavoidable ? palette::orange
                                               : access_colour(request);
    fill(box, colour);
    if (turns > 1 && tells)
      draw_text(box.middle(), std::to_string(turns), Font::Small, ink_on(colour), {0.5F, 0.5F});
  }
  return landings;
}

void draw_lane(const Box& cell, int lane, bool is_active, bool is_marked) {
  const ImU32 colour = is_marked ? colours().text : colours().dim;
  is_active ? fill(cell, colour, px(2)) : outline(cell.inset(px(1)), colours().line);
  if (cell.width() < px(17)) return;
  draw_text(cell.middle(), std::to_string(lane), Font::Small,
            is_active ? ink_on(colour) : faded(colours().dim, 0.6F), {0.5F, 0.5F});
}

std::string cost_text(const Request& request) {
  const Cost cost = request.cost();
  const char* unit = is_global(request.action) ? "sector" : "wavefront";
  return fmt::format("{} of 32 lanes active: {} {}{}, and the ideal is {}.",
                     std::popcount(request.lanes), cost.actual, unit, cost.actual == 1 ? "" : "s",
                     cost.least);
}

}  // namespace

void draw_lanes(const Request& request, int marked_lane, float height, bool tells_cost) {
  const Box box = reserve(height);
  const float row_height = std::clamp(height / 5, px(16), px(40));
  const Box lanes{box.left, box.top, box.right, box.top + row_height};
  const Box targets{box.left, box.bottom - row_height, box.right, box.bottom};
  const bool global = is_global(request.action);
  const auto landings =
      global ? draw_sectors(request, targets) : draw_banks(request, targets, tells_cost);
  for (int lane = 0; lane < warp_size; ++lane) {
    const Box cell = slot(lanes, lane, warp_size);
    const bool active = has_lane(request.lanes, lane);
    const bool marked = lane == marked_lane;
    draw_lane(cell, lane, active, marked);
    if (active)
      line(cell.at(0.5, 1), landings.at(lane), marked ? colours().text : faded(colours().dim, 0.7F),
           marked ? 3 : 1);
  }
  if (tells_cost) paragraph(cost_text(request), box.width() > px(600) ? Font::Prose : Font::Body);
  std::string words =
      global ? "The lanes are above, and the sectors below. Only the coloured bytes are used."
             : "The lanes are above, and the 32 banks below. Orange marks a conflict.";
  if (has_lane(request.lanes, marked_lane)) {
    words += fmt::format(" Lane {} uses {} bytes, from byte {} of {}.", marked_lane, request.bytes,
                         grouped(request.offsets.at(marked_lane) - request.start), request.buffer);
  }
  remark(words);
}

}  // namespace wg
