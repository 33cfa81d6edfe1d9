#include "ui/widgets/theme.hpp"

#include <implot.h>

namespace wg {
namespace {

constexpr ImU32 rgb(unsigned hex) {
  return IM_COL32(hex >> 16, hex >> 8 & 255, hex & 255, 255);
}

constexpr Colours dark{rgb(0x101216), rgb(0x1b1e24), rgb(0x2a2f38), rgb(0x39404c),
                       rgb(0x343a45), rgb(0xe9ecf1), rgb(0xa0a8b6), rgb(0x56b4e9),
                       rgb(0x08141c), rgb(0xf2b84b), rgb(0x7cc7f2), rgb(0xe7a9cd),
                       rgb(0x7fd6b4), rgb(0xff8f6b), rgb(0xd8d6a0), rgb(0xc4a7ff)};
constexpr Colours light_colours{rgb(0xdde1e7), rgb(0xfafbfc), rgb(0xe6e9ee), rgb(0xd3d8e0),
                                rgb(0xc9ced7), rgb(0x15181e), rgb(0x525b69), rgb(0x0069a8),
                                rgb(0xffffff), rgb(0x9a4a00), rgb(0x005c96), rgb(0x9c2f6f),
                                rgb(0x00664a), rgb(0xb82e12), rgb(0x5f6100), rgb(0x6336b8)};

}  // namespace

Theme::Theme() {
  ImGui::GetIO().UserData = this;
}

Theme& theme() {
  return *static_cast<Theme*>(ImGui::GetIO().UserData);
}

void Theme::prepare(float new_scale, float source_scale, bool light) {
  fonts.set_scales(new_scale, source_scale);
  hover = {};
  has_moved = false;
  controls.clear();
  shown_text.clear();
  scrolling.clear();
  const Colours& wanted = light ? light_colours : dark;
  if (new_scale != scale || wanted.panel != colours.panel) {
    scale = new_scale;
    colours = wanted;
    apply_style();
  }
}

void Theme::apply_style() const {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.FrameRounding = style.GrabRounding = 4;
  style.PopupRounding = 6;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.TabRounding = 4;
  style.TabBarOverlineSize = 0;
  style.TabCloseButtonMinWidthUnselected = FLT_MAX;
  style.DockingSeparatorSize = 2;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = fonts.size(Font::Body);
  style.WindowMinSize = {1, 1};
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(colours.text, {ImGuiCol_Text});
  set(colours.dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(colours.panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  set(colours.line, {ImGuiCol_Border, ImGuiCol_Separator});
  set(colours.raised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  set(colours.hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                        ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive,
                        ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  set(colours.accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  set(faded(colours.accent, 0.55F),
      {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg});
  set(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
  set(colours.canvas, {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab, ImGuiCol_TabDimmed,
                       ImGuiCol_DockingEmptyBg});
  set(colours.raised, {ImGuiCol_TabSelected, ImGuiCol_TabDimmedSelected});
  set(colours.hovered, {ImGuiCol_TabHovered});
  set(colours.text, {ImGuiCol_InputTextCursor});
  set(faded(colours.accent, 0.7F),
      {ImGuiCol_DockingPreview, ImGuiCol_ResizeGripHovered, ImGuiCol_ResizeGripActive,
       ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.PlotPadding = {4 * scale, 6 * scale};
  plots.LabelPadding = {5 * scale, 3 * scale};
  plots.PlotMinSize = {1, 1};
  plots.PlotBorderSize = 0;
  plots.Colors[ImPlotCol_PlotBg] = ImGui::ColorConvertU32ToFloat4(faded(colours.raised, 0.5F));
  plots.Colors[ImPlotCol_AxisText] = ImGui::ColorConvertU32ToFloat4(colours.dim);
  plots.Colors[ImPlotCol_AxisGrid] = ImGui::ColorConvertU32ToFloat4(colours.line);
}

}  // namespace wg
