#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

/// The frame just drawn, as JSON: where each control is, the text shown, the scene and the figures.
/// Tests and scripts drive the real window by it.
std::string status_json(const Workbench& bench, std::int64_t frame, bool at_rest);

}  // namespace wg
