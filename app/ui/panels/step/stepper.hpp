// What the rest of the window asks of the stepper.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

std::vector<Shortcut> step_shortcuts();

/// Call once a frame, before drawing: follows the scene, and plays.
void update_stepper(Workbench& bench);
bool stepper_is_playing(const Workbench& bench);
/// A clicker's press. False where it is for the lesson, or the stepper is closed.
bool click_stepper(Workbench& bench, bool forwards);
/// Opens the stepper where `thread` first meets a fault on `line`, or else first runs that line.
void open_stepper(Workbench& bench, int pass, ThreadPlace thread, int line);

bool stepper_fills_window(const Workbench& bench);
/// Returns the room that is left for the canvas.
Box draw_full_stepper(Workbench& bench, const Box& box);
void draw_step_marks(const Workbench& bench);
/// `view`, closing in on what the stepped block reaches.
View framing_block(const Workbench& bench, View view);

}  // namespace wg
