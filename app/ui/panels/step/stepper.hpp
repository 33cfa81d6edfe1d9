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
/// Opens the stepper at the access that is at fault. The finding must name its thread.
void open_stepper(Workbench& bench, const Finding& fault);
/// Opens it where a thread writes that element of the result.
void go_to_writer_of(Workbench& bench, std::int64_t element);

bool stepper_fills_window(const Workbench& bench);
/// Returns the room that is left for the canvas.
Box draw_full_stepper(Workbench& bench, const Box& box);
void draw_step_marks(const Workbench& bench);
/// `view`, closing in on what the stepped block reaches.
View framing_block(const Workbench& bench, View view);

}  // namespace wg
