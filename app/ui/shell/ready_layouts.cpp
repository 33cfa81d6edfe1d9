#include "ui/shell/ready_layouts.hpp"

#include <algorithm>

#include "ui/panels/panels.hpp"

namespace wg {
namespace {

// Before scaling.
constexpr float controls_width = 284;
constexpr float least_picture_width = 300;

DockArea tabs_of(float size, std::vector<std::string> ids) {
  return {size, std::move(ids)};
}
DockArea row_of(float size, std::vector<DockArea> parts) {
  return {size, {}, std::move(parts)};
}
DockArea column_of(float size, std::vector<DockArea> parts) {
  return {size, {}, std::move(parts), true};
}

/// For the panel in front, beside the picture.
float side_width(const Workbench& bench, float width) {
  const SidePanel* panel = bench.open_panel();
  if (panel == nullptr) return width / 4;
  const bool is_wide = bench.scene.view.panel_size == PanelSize::Wide;
  float wanted = px(panel->width());
  float least_rest = px(270);
  if (panel->width() >= code_panel_width) {
    wanted = width_for_code(bench.mode.presenting ? taught_columns : edited_columns);
    // The picture and its sliders stay side by side for as long as a kernel still fits.
    const float spare = width - px(controls_width + least_picture_width + 10);
    if (bench.mode.controls_shown && !is_wide && spare >= width_for_code(taught_columns))
      least_rest = width - spare;
  }
  return std::min(std::max(wanted, is_wide ? 0.7F * width : 0),
                  std::max(width - least_rest, width / 2));
}

/// The picture and its controls, with one panel at a time beside them.
DockArea explore_layout(const Workbench& bench, float width) {
  const float side = side_width(bench, width);
  const float rest = width - (bench.open_panel() != nullptr ? side : 0);
  const bool has_controls = bench.mode.controls_shown;
  const DockArea beside = tabs_of(side, {other_panels});
  if (has_controls && rest < px(controls_width + least_picture_width)) {
    return row_of(
        1, {column_of(width - side, {tabs_of(0.62F, {picture_id}), tabs_of(0.38F, {controls_id})}),
            beside});
  }
  const float picture = width - side - (has_controls ? px(controls_width) : 0);
  return row_of(
      1, {tabs_of(px(controls_width), {controls_id}), tabs_of(picture, {picture_id}), beside});
}

/// The source with its findings, and the stepper in the window's whole height.
DockArea debug_layout(float width) {
  const float source =
      std::max(std::min(width_for_code(edited_columns), width - px(620)), 0.45F * width);
  const DockArea below = row_of(
      0.42F, {tabs_of(0.58F, {"mistakes", "output"}), tabs_of(0.42F, {picture_id, controls_id})});
  return row_of(1, {column_of(source, {tabs_of(0.58F, {"source"}), below}),
                    tabs_of(width - source, {"step", other_panels})});
}

/// The block's controls, the source with its counters, and what limits the time.
DockArea tune_layout(float width) {
  const float left = std::min(px(controls_width), 0.25F * width);
  const float right = std::max(std::min(px(380), 0.33F * width), 0.26F * width);
  return row_of(1, {column_of(left, {tabs_of(0.7F, {controls_id}), tabs_of(0.3F, {picture_id})}),
                    tabs_of(width - left - right, {"source"}),
                    tabs_of(right, {"limits", "occupancy", "sweep", "race", other_panels})});
}

/// A program's source, with all that its run shows.
DockArea program_layout(float width) {
  const float source = std::clamp(width_for_code(edited_columns), 0.45F * width, 0.55F * width);
  const DockArea below = row_of(0.38F, {tabs_of(0.53F, {"mistakes"}), tabs_of(0.47F, {"output"})});
  return row_of(1,
                {column_of(source, {tabs_of(0.62F, {"source"}), below}),
                 column_of(width - source,
                           {tabs_of(0.62F, {"allocations", picture_id, controls_id, other_panels}),
                            tabs_of(0.38F, {"calls"})})});
}

/// In place of the picture, a program's own panels have its source beside them. None for another
/// panel.
std::optional<DockArea> beside_source_layout(const Workbench& bench) {
  const Panel front = bench.scene.view.panel;
  const DockArea source = tabs_of(0.56F, {"source"});
  if (front == Panel::Calls)
    return column_of(1, {tabs_of(0.46F, {"source"}), tabs_of(0.54F, {other_panels})});
  if (front == Panel::Output || front == Panel::Memory || front == Panel::Mistakes)
    return row_of(1, {source, tabs_of(0.44F, {other_panels})});
  return std::nullopt;
}

}  // namespace

DockArea ready_layout(const Workbench& bench, WindowLayout layout, float width) {
  if (layout == WindowLayout::Program) return program_layout(width);
  if (layout == WindowLayout::Explore && bench.scene.setup.has_program()) {
    if (std::optional<DockArea> area = beside_source_layout(bench)) return *area;
  }
  return layout == WindowLayout::Debug  ? debug_layout(width)
         : layout == WindowLayout::Tune ? tune_layout(width)
                                        : explore_layout(bench, width);
}

}  // namespace wg
