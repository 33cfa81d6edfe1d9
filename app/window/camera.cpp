#include "window/camera.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <thread>

namespace wg {
namespace {

std::optional<Box> pane_box(const char* id) {
  const auto pane = theme().controls.find(id);
  if (pane == theme().controls.end()) return {};
  const auto [left, top, width, height] = pane->second;
  return Box{left, top, left + width, top + height};
}

/// How far the panel, or any list in it, would have to scroll.
float hidden_height() {
  const Box panel = pane_box("drawer").value_or(Box{});
  float hidden = 0;
  for (const ImGuiWindow* each : ImGui::GetCurrentContext()->Windows) {
    if (each->Active && ImRect(panel.min(), panel.max()).Contains(each->RootWindow->Rect())) {
      hidden = std::max(hidden, each->ScrollMax.y);
    }
  }
  return hidden;
}

Image cropped(const Image& whole, const Box& box, float density) {
  const auto pixels = [&](float units, int most) {
    return std::clamp(static_cast<int>(std::lround(units * density)), 0, most);
  };
  const auto [width, height] = whole.size;
  const Point corner{pixels(box.left, width - 1), pixels(box.top, height - 1)};
  Image part{{std::max(pixels(box.right, width) - corner.x, 1),
              std::max(pixels(box.bottom, height) - corner.y, 1)}};
  for (std::int64_t y = corner.y; y < corner.y + part.size.height; ++y) {
    const auto row = whole.rgba.begin() + (y * width + corner.x) * 4;
    part.rgba.insert(part.rgba.end(), row, row + part.size.width * 4);
  }
  return part;
}

/// Cuts the run of equal rows below a panel's contents down to `margin`. Up to twice that may lie
/// below the run, as the padding under an editor does.
void drop_empty_rows(Image& image, int margin) {
  const auto row = [&](std::int64_t y) { return image.rgba.begin() + y * image.size.width * 4; };
  for (int last = image.size.height - 1; last >= std::max(image.size.height - 2 * margin, 1);) {
    int first = last;
    while (first > 0 && std::equal(row(first - 1), row(first), row(last))) --first;
    if (last - first > 2 * margin) {
      image.rgba.erase(row(first + margin), row(last));
      image.size.height -= last - first - margin;
      return;
    }
    last = first - 1;
  }
}

}  // namespace

Camera::Camera(Window& window, Workbench& bench, std::function<bool()> draw_frame, Offscreen frame,
               double patience_ms)
    : window_(window),
      bench_(bench),
      draw_frame_(std::move(draw_frame)),
      frame_(frame),
      patience_ms_(patience_ms),
      had_controls_(bench.mode.controls_shown) {
  window_.draw_offscreen(frame_);
  bench_.mode.controls_shown = false;
  bench_.mode.is_photographed = true;
}

Camera::~Camera() {
  window_.draw_onscreen();
  bench_.mode.controls_shown = had_controls_;
  bench_.mode.is_photographed = false;
}

bool Camera::wait_for_results() {
  // The panes take their sizes from the frame before.
  constexpr int least_frames = 3;
  const Results& results = bench_.results();
  auto waiting_since = Clock::now();
  for (int frames = 1;; ++frames) {
    const bool at_rest = draw_frame_() && frames >= least_frames;
    if (at_rest && results.settled) return true;
    if (!results.has_picture && !bench_.mode.paused) waiting_since = Clock::now();
    if (frames >= least_frames && ms_since(waiting_since) > patience_ms_) return false;
    if (at_rest) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

std::optional<Box> Camera::box_of(Part part) const {
  const std::optional<Box> drawer = pane_box("drawer");
  const bool panel_is_all = bench_.open_panel() != nullptr && !drawer;
  if (part == Part::Panel && !panel_is_all) return drawer;
  if (part == Part::Panel) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    return Box{0, 0, size.x, pane_box("lesson").value_or(Box{.top = size.y}).top};
  }
  std::optional<Box> box = panel_is_all ? std::nullopt : pane_box("canvas");
  if (const auto legend = pane_box("legend"); box && legend) box->bottom = legend->bottom;
  return box;
}

Image Camera::take(Part part) {
  constexpr int most_pixels = 8000;  // in height, which any OpenGL that runs the window allows
  constexpr int most_rounds = 4;
  window_.draw_offscreen(frame_);
  wait_for_results();
  Offscreen taller = frame_;
  const int most_height = static_cast<int>(most_pixels / frame_.density);
  for (int round = 0; part == Part::Panel && round < most_rounds; ++round) {
    const int lack = static_cast<int>(std::ceil(hidden_height()));
    if (lack == 0 || taller.size.height >= most_height) break;
    taller.size.height = std::min(taller.size.height + lack + 16, most_height);
    window_.draw_offscreen(taller);
    wait_for_results();
  }
  const std::optional<Box> box = box_of(part);
  if (!box)
    throw std::runtime_error(part == Part::Panel ? "No panel is open."
                                                 : "The panel hides the picture.");
  Image image = cropped(window_.capture(), *box, frame_.density);
  if (part == Part::Panel) drop_empty_rows(image, static_cast<int>(px(12) * frame_.density));
  window_.draw_offscreen(frame_);
  return image;
}

Offscreen slide_frame(const Window& window) {
  const Extent pixels = window.framebuffer_size();
  const float density = window.density();
  const auto units = [&](int length) {
    return static_cast<int>(static_cast<float>(length) / density);
  };
  return {{units(pixels.width), units(pixels.height)},
          pixels.width <= 2048 ? 2 * density : density,
          window.ui_scale()};
}

}  // namespace wg
