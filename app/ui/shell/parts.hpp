// The bars and cards around the canvas. Each fills the pane that it is in.
#pragma once

#include "ui/state/workbench.hpp"

namespace wg {

void draw_toolbar(Workbench& bench);
void draw_lesson_card(Workbench& bench);
void draw_lesson_editor(Workbench& bench);
/// The ways in that a first start offers, until one is taken.
void draw_welcome(Workbench& bench);
void draw_help_sheet(Workbench& bench);
void draw_quit_sheet(Workbench& bench);

void draw_exercise_list(Workbench& bench);
void draw_exercise_card(Workbench& bench);

}  // namespace wg
