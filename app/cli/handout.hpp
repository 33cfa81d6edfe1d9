// Walks a lesson off screen, and keeps each step's text and pictures.
#pragma once

#include "cli/camera.hpp"
#include "course/handout_html.hpp"

namespace wg {

/// About as wide as a page, and high enough for a picture above the lesson's card.
constexpr Offscreen handout_frame{{1100, 720}, 1.5F};

/// Of the open lesson. Throws `std::runtime_error` where a step cannot be shown.
Handout make_handout(Workbench& bench, Camera& camera);

/// Runs `warpglass handout` in a child process, which leaves this window as it is. Throws
/// `std::runtime_error`.
void export_handout(const std::string& lesson, const std::string& path);

}  // namespace wg
