// Walks a lesson off screen, and keeps each step's text and pictures.
#pragma once

#include "course/handout_html.hpp"
#include "window/camera.hpp"

namespace wg {

/// About as wide as a page, and high enough for a picture above the lesson's card.
constexpr Offscreen handout_frame{{1100, 720}, 1.5F};

/// Of the open lesson. With no answers, each step is as it is while its question is open. Throws
/// `std::runtime_error` where a step cannot be shown.
Handout make_handout(Workbench& bench, Camera& camera, bool has_answers,
                     const std::function<void(double)>& progress,
                     const std::function<void(const std::string&)>& warn);

}  // namespace wg
