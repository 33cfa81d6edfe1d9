#include "ui/state/viewport.hpp"

#include <algorithm>

namespace wg {
namespace {

constexpr double least_zoom = 1.0 / 256;
constexpr double most_zoom = 512;

}  // namespace

void Viewport::place(const View& view, Extent span, const Box& room) {
  const bool fits = view.zoom == 0;
  const double fitting =
      std::min(double{room.width()} / span.width, double{room.height()} / span.height);
  zoom = std::clamp(fits ? fitting / zoom_unit : view.zoom, least_zoom, most_zoom) * zoom_unit;
  // A whole number of screen pixels for each keeps a small picture's grid even.
  if (fits && zoom * density > 4) zoom = std::floor(zoom * density) / density;
  const ImVec2 middle = (fits ? room : box).middle();
  const auto edge = [&](double centre, double offset) {
    return std::round((centre * zoom - offset) * density) / (zoom * density);
  };
  left = edge(fits ? span.width / 2.0 : std::clamp<double>(view.centre_x, 0, span.width),
              middle.x - box.left);
  top = edge(fits ? span.height / 2.0 : std::clamp<double>(view.centre_y, 0, span.height),
             middle.y - box.top);
}

void Viewport::zoom_about(View& view, ImVec2 anchor, double new_zoom) const {
  constexpr double far = 65536;  // as far as a scene file allows
  view.zoom = std::clamp(new_zoom / zoom_unit, least_zoom, most_zoom);
  new_zoom = view.zoom * zoom_unit;
  const ImVec2 middle = box.middle();
  const auto centre = [&](double edge, double from_edge, double to_middle) {
    return std::clamp(edge + from_edge / zoom + to_middle / new_zoom, -far, far);
  };
  view.centre_x = centre(left, anchor.x - box.left, middle.x - anchor.x);
  view.centre_y = centre(top, anchor.y - box.top, middle.y - anchor.y);
}

}  // namespace wg
