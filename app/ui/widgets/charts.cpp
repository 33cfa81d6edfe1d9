#include "ui/widgets/charts.hpp"

#include <algorithm>
#include <cmath>

#include "drawing/drawing.hpp"
#include "drawing/palette.hpp"

namespace wg {

Box reserve(float height, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (width <= 0) width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  ImGui::Dummy({width, height});
  return {corner.x, corner.y, corner.x + width, corner.y + height};
}

void fill(const Box& box, ImU32 colour, float rounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.min(), box.max(), colour, rounding);
}

void outline(const Box& box, ImU32 colour, float thickness) {
  const float width = std::max(1.0F, std::round(px(thickness)));
  const Box outer = box.inset(-width / 2);
  fill({outer.left, outer.top, outer.right, outer.top + width}, colour);
  fill({outer.left, outer.bottom - width, outer.right, outer.bottom}, colour);
  fill({outer.left, outer.top, outer.left + width, outer.bottom}, colour);
  fill({outer.right - width, outer.top, outer.right, outer.bottom}, colour);
}

void line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
  ImGui::GetWindowDrawList()->AddLine(from, to, colour, px(thickness));
}

void dot(ImVec2 at, ImU32 colour, float radius) {
  ImGui::GetWindowDrawList()->AddCircleFilled(at, px(radius), colour);
}

ImU32 blend(ImU32 from, ImU32 to, double share) {
  ImU32 mixed = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const double value =
        std::lerp(from >> shift & 255U, to >> shift & 255U, std::clamp(share, 0.0, 1.0));
    mixed |= static_cast<ImU32>(std::lround(value)) << shift;
  }
  return mixed;
}

ImU32 ramp_colour(double share) {
  const double position = std::clamp(share, 0.0, 1.0) * (palette::ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), palette::ramp.size() - 2);
  return blend(palette::ramp.at(below), palette::ramp.at(below + 1),
               position - static_cast<double>(below));
}

ImU32 ink_on(ImU32 background) {
  const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(background);
  return 0.299 * colour.x + 0.587 * colour.y + 0.114 * colour.z > 0.52 ? IM_COL32_BLACK
                                                                       : IM_COL32_WHITE;
}

std::optional<std::size_t> bars(std::span<const Bar> rows, bool are_tall) {
  const Font font = are_tall ? Font::Body : Font::Small;
  float name_width = 0;
  float figure_width = text_size("0.00 ms", Font::Mono).x;
  double longest = 1e-12;
  for (const Bar& bar : rows) {
    name_width = std::max(name_width, text_size(bar.name, font).x);
    figure_width = std::max(figure_width, text_size(bar.figure, Font::Mono).x);
    longest = std::max(longest, bar.value);
  }
  std::optional<std::size_t> clicked;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Bar& bar = rows[i];
    const Box row = reserve(px(are_tall ? 22 : 13));
    finish_control("bar:" + bar.name, bar.help);
    if (row.inset(-px(2)).hovered() && ImGui::IsMouseClicked(0)) clicked = i;
    draw_text(row.at(0, 0.5), bar.name, font, are_tall ? colours().text : colours().dim, {0, 0.5F});
    draw_text(row.at(1, 0.5), bar.figure, Font::Mono, colours().text, {1, 0.5F});
    const Box track{row.left + name_width + px(8), row.top + px(1),
                    row.right - figure_width - px(8), row.bottom - px(1)};
    if (bar.value <= 0 || track.width() <= 0) continue;
    const float right = std::max(track.at(bar.value / longest, 0).x, track.left + px(1.5F));
    fill({track.left, track.top, right, track.bottom}, bar.colour, px(2));
  }
  return clicked;
}

void heat_scale(std::string_view least, std::string_view greatest) {
  constexpr int steps = 32;
  const float left = text_size(least, Font::Body).x + px(8);
  const float width = left + px(86) + text_size(greatest, Font::Body).x;
  flow(width);
  const Box box = reserve(ImGui::GetFrameHeight(), width);
  const Box scale{box.left + left, box.middle().y - px(6), box.left + left + px(80),
                  box.middle().y + px(6)};
  for (int i = 0; i < steps; ++i) {
    fill({scale.at(1.0 * i / steps, 0).x, scale.top, scale.right, scale.bottom},
         heat_colour(i / (steps - 1.0)));
  }
  outline(scale, colours().dim);
  draw_text(box.at(0, 0.5), least, Font::Body, colours().text, {0, 0.5F});
  draw_text(box.at(1, 0.5), greatest, Font::Body, colours().text, {1, 0.5F});
}

void swatch(ImU32 colour, std::string_view name) {
  const float width = px(22) + text_size(name, Font::Body).x;
  flow(width);
  const Box box = reserve(ImGui::GetFrameHeight(), width + px(4));
  const float middle = box.middle().y;
  fill({box.left + px(4), middle - px(6), box.left + px(16), middle + px(6)}, colour, px(2));
  draw_text({box.left + px(21), middle}, name, Font::Body, colours().text, {0, 0.5F});
}

}  // namespace wg
